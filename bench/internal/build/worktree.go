package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
)

func (r *Repository) listFiles(ctx context.Context, args ...string) ([]string, error) {
	listed, err := r.Git(ctx, append([]string{"ls-files", "-z", "--exclude-standard"}, args...)...)
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}

// copyWorkingTree copies what git add -A would commit.
func (r *Repository) copyWorkingTree(ctx context.Context, to string) error {
	names, err := r.listFiles(ctx, "--cached", "--others")
	for _, name := range names {
		err = errors.Join(err, CopyTree(filepath.Join(r.top, name), filepath.Join(to, name), func(string) bool { return true }))
	}
	return err
}

// copyIgnored gives a copy the files that git ignores, which go test would find in the working tree.
// Code that is generated anew is left out, and so is a vendor folder, which must match its go.mod.
func (r *Repository) copyIgnored(ctx context.Context, to string, regenerated bool) error {
	names, err := r.listFiles(ctx, "--others", "--ignored", "--directory")
	wanted := func(path string) bool { return !regenerated || filepath.Ext(path) != ".go" }
	for _, name := range names {
		from, own := filepath.Join(r.top, name), filepath.Join(to, name)
		holdsTheCopy := strings.HasPrefix(to, from+string(filepath.Separator))
		switch {
		case filepath.Base(name) == "vendor" || holdsTheCopy:
		case isBulky(from): // a link serves all but go:embed
			_ = os.MkdirAll(filepath.Dir(own), 0o777)
			_ = os.Symlink(from, own) // if the revision has the name, its own file stays
		default:
			_ = CopyTree(from, own, wanted) // what cannot be read, no benchmark reads
		}
	}
	return err
}

func isBulky(root string) bool {
	const mostBytes, mostFiles = 128 << 20, 2000
	var bytes, files int64
	return nil != filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil {
			bytes, files = bytes+info.Size(), files+1
		}
		if bytes > mostBytes || files > mostFiles {
			return errors.New("bulky")
		}
		return nil
	})
}

// CopyTree copies a file or a folder, with its links. It replaces nothing, and a missing source is no error.
func CopyTree(from, to string, wanted func(path string) bool) error {
	err := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(path) {
			return err
		}
		own := to + strings.TrimPrefix(path, from)
		if _, err := os.Lstat(own); err == nil {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(own), 0o777); err != nil {
			return err
		}
		return copyFile(path, own)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func copyFile(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	info, err := os.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}

// Prepare runs a shell command in a target's folder.
func Prepare(ctx context.Context, t Target, command string) error {
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	_, err := host.Output(ctx, t.Dir, t.Env, shell[0], shell[1], command)
	return err
}
