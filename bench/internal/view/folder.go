package view

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/human"
)

// A Folder is where a run is written.
type Folder struct {
	// Dir is by default a new one under results.
	Dir        string
	isReserved bool
}

// Reserve takes it for a new run.
func (f *Folder) Reserve() (err error) {
	f.Dir, err = store.Reserve(f.Dir, "run")
	f.isReserved = err == nil
	return err
}

// Checkpoint keeps the run so far.
func (f *Folder) Checkpoint(r *record.Run) {
	_ = store.Save(f.Dir, r) // Finish reports a full disk
}

// Finish writes a run and its report. With nil it gives the folder up.
func (f *Folder) Finish(r *record.Run) error {
	if r == nil {
		if f.isReserved {
			store.Release(f.Dir)
		}
		return nil
	}
	errs := []error{store.Save(f.Dir, r)}
	errs = append(errs, atomicfile.Write(filepath.Join(f.Dir, store.BenchName), func(w io.Writer) error {
		return store.WriteText(w, stats.FiguresOf(r).Series())
	}))
	for _, p := range r.Profiles {
		stem := filepath.Join(f.Dir, ProfileStem(p))
		errs = append(errs, atomicfile.WriteBytes(stem+".pprof", p.Raw), atomicfile.WriteBytes(stem+".folded.pprof", p.Folded))
	}
	if err := cmp.Or(cmp.Or(errs...), f.WriteReport(r, nil)); err != nil {
		return fmt.Errorf("the run was not saved: %w", err)
	}
	return nil
}

// ProfileStem is where the files of a profile are in a run folder, less their extensions.
func ProfileStem(p record.Profile) string {
	name := record.Escape(cmp.Or(p.Stem, p.Strategy))
	if len(name) > 100 {
		name = fmt.Sprintf("%.80s-%.4x", name, sha256.Sum256([]byte(name)))
	}
	return filepath.Join(store.ProfilesName, name+"."+string(p.Kind))
}

// WriteReport writes the report, its exports and a flame graph for each profile. base is as for Report.
func (f *Folder) WriteReport(r, base *record.Run) error {
	if err := os.MkdirAll(filepath.Join(f.Dir, store.ProfilesName), 0o777); err != nil {
		return err
	}
	figures := stats.FiguresOf(r)
	report := Report(figures, base)
	files := map[string]func(io.Writer) error{
		store.HTMLName: report.WritePage,
		store.CSVName:  func(w io.Writer) error { return writeCSV(w, figures) },
		store.MarkdownName: func(w io.Writer) error {
			_, err := io.WriteString(w, "# "+report.Title+"\n\n"+report.Markdown())
			return err
		},
	}
	for _, p := range r.Profiles {
		graph := newFlame(p, figures.Of(p.Workload), "")
		files[ProfileStem(p)+".html"] = Document{graph.Title, []block{flames{Profiles: []flame{graph}}}}.WritePage
	}
	for name, fill := range files {
		if err := atomicfile.Write(filepath.Join(f.Dir, name), fill); err != nil {
			return err
		}
	}
	return nil
}

// comparisonFiles are each side's samples, and then the page.
var comparisonFiles = []string{record.Old: "old.txt", record.New: "new.txt", "compare.html"}

// CheckComparisonFolder makes the folder for WriteComparison, and refuses one in which that would replace something.
func CheckComparisonFolder(dir string) error {
	for _, name := range comparisonFiles {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already holds %s, which is never overwritten", dir, name)
		}
	}
	return os.MkdirAll(dir, 0o777)
}

// WriteComparison stores each side's samples in Go's format, and one page. It names this machine if the sides ran here.
func WriteComparison(dir string, c *gate.Comparison, title string, here record.Machine) error {
	var errs []error
	var machines human.Table
	for side, name := range record.SideNames {
		set := c.Series(side)
		errs = append(errs, atomicfile.Write(filepath.Join(dir, comparisonFiles[side]), func(w io.Writer) error { return store.WriteText(w, set) }))
		if len(set.Series) > 0 {
			machines.Add("the "+name+" side", cmp.Or(gate.MachineOf(set.Series[0]), "not stated"))
		}
	}
	if c.IsMeasured {
		machines = Machine(here)
	}
	page := filepath.Join(dir, comparisonFiles[len(record.SideNames)])
	return errors.Join(append(errs, atomicfile.Write(page, ComparisonPage(c, title, machines).WritePage))...)
}
