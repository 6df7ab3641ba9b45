//go:build unix

package problem

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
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

func TestChildrenAreStoppedToo(t *testing.T) {
	for ending, want := range map[string]string{"wait": "deadline exceeded", "echo 1": "left a child"} {
		// The child holds a pipe open for as long as it lives, so reading that to its end shows that it is gone.
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := unix.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		gone := make(chan error)
		go func() {
			_, err := os.ReadFile(pipe)
			gone <- err
		}()
		p, _ := ParseProgram(fmt.Sprintf("name=sh -c 'sleep 3600 3>%s & %s'", pipe, ending))
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		t.Cleanup(cancel)
		if _, _, err := p.Run(ctx, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if err := <-gone; err != nil {
			t.Fatal(err)
		}
	}
}
