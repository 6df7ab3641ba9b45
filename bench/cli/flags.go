package cli

import (
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/problem"
)

// caseFlags are a flag for each kind of case: --board and --walk for the built-in problems, and --case for others.
type caseFlags struct {
	problems problem.Set
	keys     []string
	texts    map[string]*[]string
}

// caseFlags registers them. With several, a flag takes a list.
func (a *app) caseFlags(cmd *cobra.Command, several bool, usage string) *caseFlags {
	f := &caseFlags{problems: a.problems, texts: map[string]*[]string{}}
	for _, p := range a.problems {
		if f.texts[p.Key] != nil {
			continue
		}
		f.keys = append(f.keys, p.Key)
		help := strings.ReplaceAll(usage, "CASE", "`"+strings.ToUpper(p.Key)+"`")
		if several {
			f.texts[p.Key] = new([]string)
			cmd.Flags().Var((*caseList)(f.texts[p.Key]), p.Key, help)
		} else {
			f.texts[p.Key] = cmd.Flags().StringArray(p.Key, nil, help)
		}
	}
	return f
}

// A caseList is a flag for cases with commas between. A case with settings, such as piece=rook,pick=lowest, stands alone.
type caseList []string

func (l *caseList) String() string { return strings.Join(*l, ",") }
func (*caseList) Type() string     { return "strings" }

func (l *caseList) Set(text string) error {
	if strings.Contains(text, "=") {
		*l = append(*l, text)
		return nil
	}
	cases, err := csv.NewReader(strings.NewReader(text)).Read()
	*l = append(*l, cases...)
	return err
}

func (f *caseFlags) given() (texts int) {
	for _, list := range f.texts {
		texts += len(*list)
	}
	return texts
}

// cases returns them by problem. A text goes to every problem that knows it.
func (f *caseFlags) cases() (map[string][]problem.Case, error) {
	cases := map[string][]problem.Case{}
	for _, key := range f.keys {
		for _, text := range *f.texts[key] {
			if err := f.problems.AddCase(cases, key, text); err != nil {
				return nil, err
			}
		}
	}
	return cases, nil
}

// one returns the case that the flags give, or else one that suits the contender.
func (f *caseFlags) one(c *problem.Contender) (problem.Case, error) {
	if f.given() > 1 {
		return problem.Case{}, fmt.Errorf("give one of --%s, and only once", strings.Join(f.keys, ", --"))
	}
	if f.given() == 0 {
		return c.Problem.Find(c.Problem.Typical(c.Variant))
	}
	cases, err := f.cases()
	if err != nil {
		return problem.Case{}, err
	}
	if own := cases[c.Problem.Name]; len(own) > 0 {
		return own[0], c.Supports(own[0])
	}
	for _, others := range cases {
		err = fmt.Errorf("none of the strategies named can run %s: %s takes --%s", others[0].Name, c.Name, c.Problem.Key)
	}
	return problem.Case{}, err
}
