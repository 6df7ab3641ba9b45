//go:build unix

package problem

import (
	"fmt"
	"strings"
	"testing"
)

func TestPrograms(t *testing.T) {
	for command, want := range map[string]string{
		"echo {rows}{cols} 7":         "34 7 <nil>",
		"printf ' 12\r\n'":            "12 0 <nil>",
		"echo $HOME; true":            `it printed "$HOME; true\n"`,
		"true":                        `it printed ""`,
		"sh -c 'echo no >&2; exit 3'": `it failed (exit status 3): "no"`,
		"sh -c 'kill -SEGV $$'":       "segmentation fault",
		"yes":                         "flooded",
		"sh -c 'yes >&2'":             "flooded",
		"./no-such-program":           "no such file",
	} {
		p, err := ParseProgram("name=" + command)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(p.Run(t.Context(), map[string]string{"rows": "3", "cols": "4"})); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
	for _, spec := range []string{"", "name", "=echo", "name=", "name=echo 'open"} {
		if _, err := ParseProgram(spec); err == nil {
			t.Errorf("%q was taken for a program", spec)
		}
	}
}
