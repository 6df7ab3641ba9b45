package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/param"
)

// A Set is the problems of one program.
type Set []*Problem

// A Contender is a variant with its settings.
type Contender struct {
	*Variant
	Problem  *Problem
	Label    string // the variant's name, and any settings: lookahead:threads=2
	Settings Settings
}

// Problem returns the problem with a name, or nil.
func (s Set) Problem(name string) *Problem {
	for _, p := range s {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Kernels names the machine code that the problems use.
func (s Set) Kernels() (kernels string) {
	for _, p := range s {
		kernels = cmp.Or(kernels, p.Kernels)
	}
	return kernels
}

// Contenders returns every variant with its default settings, the plainest of each problem first.
func (s Set) Contenders() []*Contender {
	var all []*Contender
	for _, p := range s {
		for _, v := range p.Variants {
			all = append(all, &Contender{Variant: v, Problem: p, Label: v.Name})
		}
	}
	return all
}

func (s Set) checkNames() error {
	taken := map[string]bool{"": true}
	for _, c := range s.Contenders() {
		if taken[c.Name] {
			return fmt.Errorf("the name %q is empty or taken: give each strategy its own", c.Name)
		}
		taken[c.Name] = true
	}
	return nil
}

// Contender finds a contender by its label: a name, then any settings, each as :KEY=VALUE.
func (s Set) Contender(label string) (*Contender, error) {
	all := s.Contenders()
	named := func(name string) int {
		return slices.IndexFunc(all, func(c *Contender) bool { return c.Name == name })
	}
	if at := named(label); at >= 0 {
		return all[at], nil
	}
	parts := strings.Split(label, ":")
	at := named(parts[0])
	if at < 0 {
		return nil, fmt.Errorf("there is no strategy %q: bench list shows them all", parts[0])
	}
	c := all[at]
	c.Label, c.Settings.Params = label, map[string]int{}
	for _, setting := range parts[1:] {
		if err := c.apply(setting); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Contender) apply(setting string) error {
	key, text, _ := strings.Cut(setting, "=")
	if key == "threads" && c.Threads {
		threads, err := strconv.Atoi(text)
		if err != nil || threads < 1 {
			return fmt.Errorf("%q is not a setting of %s: write one as in %[2]s:threads=2", setting, c.Name)
		}
		c.Settings.Threads = threads
		return nil
	}
	name, value, err := param.Parse(c.Name, c.Params, setting)
	c.Settings.Params[name] = value
	return err
}

// WalksTree reports whether the contender's work must equal that of others with its tree.
func (c *Contender) WalksTree() bool { return c.Tree != "" && c.Unit == "" }

// Entry returns an entry for the contender, with no samples yet.
func (c *Contender) Entry() *record.Entry {
	return &record.Entry{Strategy: c.Label, Tree: c.Tree, Threads: max(1, c.Settings.Threads), External: c.Program != nil}
}

// Adopt returns the set with a program as a variant of the problem whose placeholders it uses most.
func (s Set) Adopt(program *Program) (Set, error) {
	best, most := -1, -1
	for i, p := range s {
		if p.Adopt == nil {
			continue
		}
		if used := program.uses(p.Placeholders); used > most {
			best, most = i, used
		}
	}
	if best < 0 {
		return nil, fmt.Errorf("%s cannot compete: no problem here writes its cases as arguments", program.Name)
	}
	grown := *s[best]
	grown.Variants = append(slices.Clone(grown.Variants), grown.Adopt(program))
	s = slices.Clone(s)
	s[best] = &grown
	return s, s.checkNames()
}

// Describe returns the stored form of the problem.
func (p *Problem) Describe() *record.Problem {
	described := p.Problem
	for _, v := range p.Variants {
		described.Variants = append(described.Variants, v.Variant)
	}
	return &described
}
