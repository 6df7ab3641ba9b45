package gate

import (
	"strings"
	"testing"
)

func TestThePageNamesItsSides(t *testing.T) {
	for argument, want := range map[string]string{
		".":                      "the working tree",
		"origin/a-long-branch":   "origin/a-long-branch",
		"../compare/output.go":   "output.go",
		strings.Repeat("3f", 20): "3f3f3f3f3f3f",
	} {
		if got := sideName(argument); got != want {
			t.Errorf("%s is named %q, want %q", argument, got, want)
		}
	}
}
