package record

import (
	"slices"
	"strconv"
	"strings"
)

// A Problem is all that a report knows of one. It is stored with each run, so that any build can show any run.
type Problem struct {
	Name    string `json:"name"`
	Heading string `json:"heading,omitempty"`
	About   string `json:"about,omitempty"`
	// Key is the word for a case, such as board.
	Key string `json:"key"`
	// Counts is what an answer counts, such as tours.
	Counts string `json:"counts,omitempty"`
	// Unit is that of work, such as recursion.
	Unit     string    `json:"unit"`
	Variants []Variant `json:"variants,omitempty"`
	Picture  *Picture  `json:"picture,omitempty"`
	History  *History  `json:"history,omitempty"`
	Story    *Story    `json:"story,omitempty"`

	// InSteps says that an answer is a number of terms, and that cycles are given for each step between two.
	InSteps bool `json:"in_steps,omitempty"`
	// Scales says that the sizes of its workloads are those of one input.
	Scales bool `json:"scales,omitempty"`
	// Unverified says that nothing checked the answers.
	Unverified bool `json:"unverified,omitempty"`
}

// A Variant describes one way to solve a problem.
type Variant struct {
	Name string `json:"name"`
	// Idea is one line.
	Idea string `json:"idea,omitempty"`
	// Improves is the variant that it builds on.
	Improves string `json:"improves,omitempty"`
	// Tree is shared by the variants that must agree on the work.
	Tree string `json:"tree,omitempty"`
	// Unit is that of its work, if it is not the problem's.
	Unit string `json:"unit,omitempty"`
}

// A Story is what a problem shows first.
type Story struct {
	// Case is the workload of the first table.
	Case string `json:"case"`
	// Variants are the rows of that table. The others follow in one of their own.
	Variants []string `json:"variants,omitempty"`
	// Terms explains any words that the table needs.
	Terms string `json:"terms,omitempty"`
}

// Has reports whether a contender is in the first table.
func (s *Story) Has(contender string) bool {
	return len(s.Variants) == 0 || slices.Contains(s.Variants, contender)
}

// A Picture is a line and dots on a grid. Places are a column and a row, from 0 at the top left.
type Picture struct {
	Caption string   `json:"caption"`
	Rows    int      `json:"rows"`
	Cols    int      `json:"cols"`
	Line    [][2]int `json:"line,omitempty"`
	Dots    [][2]int `json:"dots,omitempty"`
}

// History is what others reported on other machines.
type History struct {
	About   string    `json:"about"`
	Records []Posting `json:"records"`
	Claims  []Claim   `json:"claims"`
}

// A Posting is a historical row of a workload's table.
type Posting struct {
	Workload string  `json:"workload"`
	Name     string  `json:"name"`
	Machine  string  `json:"machine"`
	Work     uint64  `json:"work"`
	Seconds  float64 `json:"seconds"`
	// Cycles are for each unit of work.
	Cycles float64 `json:"cycles"`
}

// A Claim is a historical gain from one variant to another, or without From a time.
type Claim struct {
	Workload string `json:"workload"`
	From     string `json:"from,omitempty"`
	To       string `json:"to"`
	Then     string `json:"then"`
}

// Title is the name as it follows the word Benchmark.
func (p *Problem) Title() string {
	name := Escape(p.Name)
	return strings.ToUpper(name[:min(1, len(name))]) + name[min(1, len(name)):]
}

// Variant describes a contender, whose name may have settings after a colon.
func (p *Problem) Variant(contender string) Variant {
	name, _, _ := strings.Cut(contender, ":")
	for _, v := range p.Variants {
		if v.Name == contender || v.Name == name {
			return v
		}
	}
	return Variant{Name: name}
}

// Unit names the work of an entry.
func (w *Workload) Unit(e *Entry) string {
	for _, v := range w.Problem.Variants {
		sameTree := v.Tree != "" && v.Tree == e.Tree
		if v.Unit != "" && (sameTree || v == w.Problem.Variant(e.Strategy)) {
			return v.Unit
		}
	}
	return w.Problem.Unit
}

func (w *Workload) steps() float64 {
	terms, err := strconv.ParseFloat(w.Answer, 64)
	if !w.Problem.InSteps || err != nil {
		return 0
	}
	return max(0, terms-1)
}

// Per returns what an entry's cycles are divided by. It is 0 if the work is not known.
func (w *Workload) Per(e *Entry) (count float64, unit string) {
	if w.Problem.InSteps {
		return w.steps(), "step"
	}
	return float64(e.Work), w.Unit(e)
}
