package build

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A scratch folder is locked while its command lives. One whose lock is free was left by a command that was killed.
const (
	scratchPrefix = "tourbench-"
	lockName      = "in-use"
)

// lockFolder takes the lock under another name first, so that a sweep never finds it free.
func lockFolder(dir string) *flock.Flock {
	lock := flock.New(filepath.Join(dir, lockName+".new"))
	if isLocked, _ := lock.TryLock(); isLocked { // on a file system without locks the folder is just never swept
		_ = os.Rename(lock.Path(), filepath.Join(dir, lockName)) // nor is it where an open file cannot be renamed
	}
	return lock
}

func sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // if it cannot be read, making the new folder says so
	for _, entry := range entries {
		dir := filepath.Join(os.TempDir(), entry.Name())
		if isScratch, _ := filepath.Match(scratchPrefix+"[0-9]*", entry.Name()); !isScratch || !entry.IsDir() {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))
		if isFree, _ := lock.TryLock(); isFree { // another user's cannot be opened
			removeAll(dir)
		}
		_ = lock.Close()
	}
}

// removeAll removes a folder even if a command has made parts of it read-only. It follows no link.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what is still left is not ours to remove
}
