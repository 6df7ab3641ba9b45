//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/testenv"
)

// startUntil starts bench, and returns once a file matches the pattern.
func startUntil(t *testing.T, dir, pattern string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "bench"), args...)
	cmd.Dir = dir
	if cmd.Start() != nil {
		t.Fatal("cannot start bench")
	}
	for range 60_000 {
		if found, _ := filepath.Glob(filepath.Join(dir, pattern)); len(found) > 0 {
			return cmd
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatalf("bench %v wrote no %s", args, pattern)
	return nil
}

func TestKilledCountResumes(t *testing.T) {
	for command, want := range map[string]string{
		"count 16x16 --threads 1 --confirm":                "12087131046770920699174554455287130030\n",
		"count 7x8 --threads 2 --strategy batch --end 7,1": "",
	} {
		dir, args := t.TempDir(), append(strings.Fields(command), "--checkpoint", "saved")
		if want == "" {
			want, _, _ = run(t, dir, "count", "7x8", "--end", "7,1")
		}
		cmd := startUntil(t, dir, "saved/progress.ckpt", args...)
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if stdout, stderr, _ := run(t, dir, args...); stdout != want || !strings.Contains(stderr, "resuming") {
			t.Errorf("%s: %q, want %q; %s", command, stdout, want, stderr)
		}
	}
}

func TestInterrupt(t *testing.T) {
	dir, args := t.TempDir(), strings.Fields("count 9x9 --strategy pruned --checkpoint saved")
	cmd := startUntil(t, dir, "saved/job.ckpt", args...)
	if _, stderr, status := run(t, dir, args...); status != console.ExitBadInput || !strings.Contains(stderr, "another run") {
		t.Errorf("a second run in the folder: status %d, %s", status, stderr)
	}
	_ = cmd.Process.Signal(os.Interrupt)
	if status := exitStatus(cmd.Wait()); status != console.ExitInterrupted {
		t.Errorf("status %d after Ctrl-C", status)
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	for _, command := range []string{"tours 9x9", "survey --starts 1..90000000 --format csv", "walk --piece free --terms 100000 --format json"} {
		var stderr strings.Builder
		cmd := exec.Command(testenv.Tool(t, "bench"), strings.Fields(command)...)
		cmd.Stderr = &stderr
		pipe, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start bench")
		}
		_, _ = bufio.NewReader(pipe).ReadByte()
		_ = pipe.Close()
		if err := cmd.Wait(); err != nil || strings.Contains(stderr.String(), "pipe") {
			t.Errorf("%s: %v, %s", command, err, &stderr)
		}
	}
}
