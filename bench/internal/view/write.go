package view

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/atomicfile"
)

// ProfileStem is where the files of a profile are in a run folder, less their extensions.
func ProfileStem(p runfile.Profile) string {
	name := runfile.Escape(cmp.Or(p.Stem, p.Strategy))
	if len(name) > 100 {
		name = fmt.Sprintf("%.80s-%.4x", name, sha256.Sum256([]byte(name)))
	}
	return filepath.Join(runfile.ProfilesName, name+"."+p.Kind)
}

// Save writes what a run measured: run.json and bench.txt.
func Save(dir string, r *runfile.Run) error {
	if err := r.Save(dir); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, runfile.BenchName), Work(r).writeBenchmarks)
}

// Write writes the report, its exports and a flame graph for each profile into a run folder.
// The profiles of base, which may be nil, join those in the report's difference view.
func Write(dir string, r, base *runfile.Run) error {
	if err := os.MkdirAll(filepath.Join(dir, runfile.ProfilesName), 0o777); err != nil {
		return err
	}
	f := Work(r)
	files := map[string]func(io.Writer) error{
		runfile.HTMLName: func(w io.Writer) error { return f.writePage(w, base) },
		runfile.CSVName:  f.writeCSV,
		runfile.MarkdownName: func(w io.Writer) error {
			_, err := io.WriteString(w, f.markdown())
			return err
		},
	}
	for _, p := range r.Profiles {
		files[ProfileStem(p)+".html"] = func(w io.Writer) error { return f.writeFlamePage(w, p) }
	}
	for name, fill := range files {
		if err := atomicfile.Write(filepath.Join(dir, name), fill); err != nil {
			return err
		}
	}
	return nil
}
