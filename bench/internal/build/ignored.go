package build

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/internal/memory"
)

// go test would find the files that git ignores, and a checkout has none. It gets copies of those that it can need.
// It never gets links, through which its commands could write to the originals.

// The most that one checkout gets.
const (
	mostIgnoredBytes = 1 << 30
	mostIgnoredFiles = 50_000
)

var codeExtensions = strings.Fields(".go .s .c .cc .cpp .h .hpp .syso .a .so")

// ignoredFiles are paths from the top of the repository.
type ignoredFiles struct {
	// code goes into the build, and so was probably generated from the working tree.
	code []string
	// data may be read by a benchmark.
	data []string
	// left has the files and folders that are not copied.
	left  []string
	bytes int64
}

// findIgnored sorts them by what the files of a checkout mention. If listed is not nil, it has the patterns of all the data.
func (r *Repository) findIgnored(ctx context.Context, checkout, scratch string, m Mentions, listed []string) (*ignoredFiles, error) {
	entries, err := r.listFiles(ctx, "--others", "--ignored", "--directory")
	if err != nil {
		return nil, err
	}
	found := new(ignoredFiles)
	for _, entry := range entries {
		entry = strings.TrimSuffix(entry, "/")
		parts := strings.Split(entry, "/")
		isData := slices.Contains(parts, "testdata") || slices.ContainsFunc(parts, m.ByTests)
		if listed != nil {
			isData = slices.ContainsFunc(listed, func(pattern string) bool { return covers(path.Join(filepath.ToSlash(r.module), pattern), entry) })
		}
		isEmbedded := slices.ContainsFunc(parts, m.byDirectives)
		besideGo, _ := filepath.Glob(filepath.Join(checkout, path.Dir(entry), "*.go")) // a path that is no pattern has none
		mayBeCode := m.imported[path.Base(entry)] || len(besideGo) > 0 && slices.Contains(codeExtensions, path.Ext(entry))
		holdsScratch := strings.HasPrefix(scratch+string(filepath.Separator), filepath.Join(r.top, entry)+string(filepath.Separator))
		if path.Base(entry) == "vendor" || holdsScratch || !isData && !isEmbedded && !mayBeCode { // a vendor folder must match its go.mod
			found.left = append(found.left, entry)
			continue
		}
		if err := found.add(r.top, entry, isData, isEmbedded); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// covers reports whether a pattern matches a path, a folder above it, or something in it.
func covers(pattern, name string) bool {
	patterns, parts := strings.Split(pattern, "/"), strings.Split(name, "/")
	for i := range min(len(patterns), len(parts)) {
		if matches, err := path.Match(patterns[i], parts[i]); err != nil || !matches {
			return false
		}
	}
	return true
}

func (f *ignoredFiles) add(top, entry string, isData, isEmbedded bool) error {
	return filepath.WalkDir(filepath.Join(top, entry), func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		name := filepath.ToSlash(strings.TrimPrefix(file, top+string(filepath.Separator)))
		isCode := slices.Contains(codeExtensions, path.Ext(name)) && !slices.Contains(strings.Split(name, "/"), "testdata")
		switch {
		case isCode || isEmbedded:
			f.code = append(f.code, name)
		case isData:
			f.data = append(f.data, name)
		default:
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		f.bytes += info.Size()
		isTooMuch := f.bytes > mostIgnoredBytes || len(f.code)+len(f.data) > mostIgnoredFiles
		if isTooMuch {
			const refusal = "the benchmarks may need %s, which git ignores, but a checkout gets at most %s in %d files: " +
				"pass --copy with what they do need, or --copy="
			return fmt.Errorf(refusal, entry, memory.Format(mostIgnoredBytes), mostIgnoredFiles)
		}
		return nil
	})
}

// copyIgnored makes the copies look old, so that make and its like generate them again.
func (r *Repository) copyIgnored(names []string, to string) error {
	for _, name := range names {
		own := filepath.Join(to, name)
		if _, err := os.Lstat(own); err == nil { // the revision has its own
			continue
		}
		if err := copyTree(filepath.Join(r.top, name), own); err != nil {
			return err
		}
		if info, err := os.Lstat(own); err == nil && info.Mode().IsRegular() {
			if err := os.Chtimes(own, time.Time{}, time.Unix(1, 0)); err != nil {
				return err
			}
		}
	}
	return nil
}
