package build

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

func (r *Repository) listFiles(ctx context.Context, args ...string) ([]string, error) {
	listed, err := r.Git(ctx, append([]string{"ls-files", "-z", "--exclude-standard"}, args...)...)
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}

// copyWorkingTree copies what git add -A would commit, but for the scratch folder.
func (r *Repository) copyWorkingTree(ctx context.Context, to, scratch string) error {
	names, err := r.listFiles(ctx, "--cached", "--others")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, isScratch := within(scratch, filepath.Join(r.top, name)); isScratch {
			continue
		}
		if err := copyTree(filepath.Join(r.top, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// within returns a path from a folder, and whether it lies in that.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// copyTree copies a file or a folder, with its links. It replaces nothing, and a missing source is no error.
func copyTree(from, to string) error {
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git" || entry.IsDir(): // that of a submodule leads to the real repository
			return nil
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
}

func copyFile(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	info, err := os.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// A mirror is a folder in which the repository's copy stands at the repository's own path. Each folder above the copy
// has links to its real neighbours. So a go.work above the repository, or a replace => ../dep, still works:
//
//	MIRROR/home/ann/dep    a link to /home/ann/dep
//	MIRROR/home/ann/repo   the revision
type mirror struct{ base, top string }

func (m mirror) of(path string) string {
	return filepath.Join(m.base, strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// redirect returns the place in the copy of a path that leads into the working tree, and whether it does.
func (m mirror) redirect(path string) (string, bool) {
	path = resolved(path)
	if _, isInside := within(m.top, path); isInside {
		return m.of(path), true
	}
	return path, false
}

func (m mirror) linkNeighbours() {
	for dir := m.top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		neighbours, _ := os.ReadDir(filepath.Dir(dir)) // a folder that cannot be read has nothing to offer
		for _, neighbour := range neighbours {
			path := filepath.Join(filepath.Dir(dir), neighbour.Name())
			target, _ := m.redirect(path)
			if neighbour.Name() != ".git" {
				_ = os.Symlink(target, m.of(path)) // it fails for dir itself, and where links are not allowed
			}
		}
	}
}

// confine turns whatever leads from the copy into the working tree back into the copy: links, and absolute paths in a go.mod.
func (m mirror) confine() error {
	return filepath.WalkDir(m.of(m.top), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "go.mod" && entry.Type().IsRegular():
			return m.confineModule(path)
		case entry.Type()&fs.ModeSymlink == 0:
			return nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(target) {
			target = path
		}
		_, isInCopy := within(m.base, resolved(target))
		if own, leadsOut := m.redirect(target); leadsOut && !isInCopy {
			return errors.Join(os.Remove(path), os.Symlink(own, path))
		}
		return nil
	})
}

// resolved is the path without links, or else as it is.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (m mirror) confineModule(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parsed, err := modfile.Parse(file, text, nil)
	if err != nil {
		return nil //nolint:nilerr // the go command reports it, if it matters
	}
	isEdited := false
	for _, replace := range parsed.Replace {
		if own, leadsOut := m.redirect(replace.New.Path); filepath.IsAbs(replace.New.Path) && leadsOut {
			isEdited = true
			err = errors.Join(err, parsed.AddReplace(replace.Old.Path, replace.Old.Version, own, ""))
		}
	}
	if !isEdited || err != nil {
		return err
	}
	return os.WriteFile(file, modfile.Format(parsed.Syntax), 0o666)
}
