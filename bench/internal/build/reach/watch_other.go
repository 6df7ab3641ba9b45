//go:build !linux

package reach

// watch cannot see which files are opened here, so source and documents are taken to be unread.
func watch(_ []string, run func()) (opened string, err error) {
	run()
	return "", nil
}
