package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tourbench/tourbench/internal/atomicfile"
)

// The other contents of a run folder.
const (
	ProfilesName = "profiles"
	HTMLName     = "report.html"
	MarkdownName = "report.md"
	CSVName      = "report.csv"
)

var errTaken = errors.New("it already holds a run, and a run is never overwritten")

// Reserve takes dir for a new run, and returns it. If dir is empty it makes a new folder under results, named after kind.
func Reserve(dir, kind string) (string, error) {
	stem, chosen := filepath.Join("results", kind+time.Now().Format("-20060102-150405")), dir != ""
	if !chosen {
		dir = stem
	}
	for n := 2; ; n++ {
		switch err := claim(dir); {
		case err == nil:
			return dir, nil
		case chosen || !errors.Is(err, errTaken):
			return "", fmt.Errorf("cannot use the folder %s: %w", dir, atomicfile.Cause(err))
		}
		dir = fmt.Sprintf("%s-%d", stem, n)
	}
}

func claim(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range []string{JSONName, BenchName, HTMLName, MarkdownName, CSVName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return errTaken
		}
	}
	// Of two runs that start together, only one can make this folder.
	err := os.Mkdir(filepath.Join(dir, ProfilesName), 0o777)
	if errors.Is(err, fs.ErrExist) {
		return errTaken
	}
	return err
}

// Release gives up a folder in which nothing was written.
func Release(dir string) { _ = os.Remove(filepath.Join(dir, ProfilesName)) }
