package checkpoint

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFullDiskLeavesThePreviousRecord(t *testing.T) {
	dir, notes := t.TempDir(), ""
	s, err := Open(dir, "job", func(note string) { notes += note })
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	SaveJSON(s, "record", 1)
	s.Save("record", func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	})
	var got int
	leftovers, _ := filepath.Glob(filepath.Join(dir, "*.partial"))
	if found, err := LoadJSON(
		s,
		"record",
		&got,
	); !found || err != nil || got != 1 || len(leftovers) > 0 ||
		!strings.Contains(notes, "previous checkpoint stands") {
		t.Errorf("got %d, %v; leftovers %v; notes %q", got, err, leftovers, notes)
	}
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(dir, "job", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir, "job", nil); err == nil || !strings.Contains(err.Error(), "another run is using") {
		t.Errorf("a second run got %v", err)
	}
	first.Close()
	cutShort, users := filepath.Join(dir, "record.ckpt.X.partial"), filepath.Join(dir, "notes.partial")
	if os.WriteFile(cutShort, nil, 0o666) != nil || os.WriteFile(users, nil, 0o666) != nil {
		t.Fatal("cannot write")
	}
	second, err := Open(dir, "job", nil)
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
	if left, _ := filepath.Glob(filepath.Join(dir, "*.partial")); len(left) != 1 || left[0] != users {
		t.Errorf("after tidying up, the folder has %v", left)
	}
}

func TestOnlyAHeldLockMeansAnotherRun(t *testing.T) {
	if held, absent := explainLock(
		errHeld,
	), explainLock(
		syscall.ENOSYS,
	); !strings.Contains(held, "another run") ||
		strings.Contains(absent, "another run") {
		t.Errorf("%q and %q", held, absent)
	}
}
