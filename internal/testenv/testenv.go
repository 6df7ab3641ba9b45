// Package testenv tells tests what the machine can do.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of the first of the programs that is installed. Without one the test is
// skipped, except in CI, where that would hide it for good.
func Tool(t *testing.T, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out the tests that run %s", names[0])
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

// SeedProperties makes the property tests repeatable, unless -rapid.seed is given. Call it from TestMain.
func SeedProperties() {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
}
