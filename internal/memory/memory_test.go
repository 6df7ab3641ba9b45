package memory

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]uint64{
		"512MiB": 512 << 20, "512m": 512 << 20, "1.5 GiB": 3 << 29, "2GB": 2e9, "4096": 4096, "7B": 7,
		"": 0, "0": 0, "-1G": 0, "lots": 0, "99999999999T": 0,
	} {
		if got, err := Parse(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q: %d, %v; want %d", text, got, err, want)
		}
	}
}
