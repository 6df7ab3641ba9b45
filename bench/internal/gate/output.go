package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
)

// The files of --out.
const (
	PageName = "compare.html"
	oldName  = "old.txt"
	newName  = "new.txt"
)

// CheckFolder makes the folder for Write, and refuses one in which Write would replace something.
func CheckFolder(dir string) error {
	for _, name := range []string{PageName, oldName, newName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already holds %s, which is never overwritten", dir, name)
		}
	}
	return os.MkdirAll(dir, 0o777)
}

// Write stores each side's samples in Go's format, and one page.
func (c *Comparison) Write(dir string) error {
	var series [2][]*record.Series
	for _, p := range c.pairs {
		for side, s := range [2]*record.Series{p.old, p.new} {
			if s.Name != "" {
				series[side] = append(series[side], s)
			}
		}
	}
	return errors.Join(
		atomicfile.Write(filepath.Join(dir, oldName), func(w io.Writer) error { return store.Write(w, series[0]) }),
		atomicfile.Write(filepath.Join(dir, newName), func(w io.Writer) error { return store.Write(w, series[1]) }),
		atomicfile.Write(filepath.Join(dir, PageName), c.page().Write),
	)
}

func (c *Comparison) page() view.Comparison {
	page := view.Comparison{
		Title:    c.sideTitle(1) + " against " + c.sideTitle(0),
		Summary:  c.Summary(),
		Failed:   c.Err(false) != nil,
		Table:    c.Table(),
		Notes:    append(c.statementCaveat(), c.asides(nil)...),
		Warnings: c.Warnings,
	}
	for _, row := range c.ordered() {
		if row.Gated && !row.failed() && row.Unchanged == "" && row.Ratio != stats.Exactly(1) {
			page.Intervals = append(page.Intervals, view.Interval{
				Label: row.Name + " " + row.Unit, Figure: FormatChange(row.Ratio.Value),
				Ratio: row.Ratio, Threshold: row.Threshold, Alarming: row.Regression,
			})
		}
	}
	for _, e := range c.Explanations {
		const rises, falls = 8, 4
		page.Sections = append(page.Sections, e.sections(rises, falls, true)...)
		if e.Profiles[1].Root != nil {
			page.Profiles = append(page.Profiles, e.Profiles[1], e.Profiles[0])
		}
	}
	if c.measured {
		page.Machine = host.Describe("").Table()
		return page
	}
	for side, set := range c.sides {
		if len(set.Series) > 0 {
			page.Machine.Add("the "+ages[side]+" side", cmp.Or(machineOf(set.Series[0]), "not stated"))
		}
	}
	return page
}

func (c *Comparison) sideTitle(side int) string {
	v := c.Variants[side]
	return strings.Join(slices.Concat([]string{sideName(c.Sides[side])}, v.Env, v.Flags), " ")
}

var fullHash = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// sideName names a side on a page, which is passed on and so needs no folders.
func sideName(argument string) string {
	const shortHash = 12
	switch {
	case argument == ".":
		return "the working tree"
	case argument == "-":
		return "standard input"
	case isStored(argument):
		return filepath.Base(argument)
	case fullHash.MatchString(argument):
		return argument[:shortHash]
	}
	return argument
}
