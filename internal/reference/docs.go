package reference

func WriteDocs() error { return nil }
