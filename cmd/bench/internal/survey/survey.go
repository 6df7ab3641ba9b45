// Package survey sums up the walks from a range of starts.
package survey

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/internal/human"
)

// listed is the length of the lists of long walks and common traps.
const listed = 10

// A Summary describes a survey. A walk that the limit stopped counts with the limit as its length.
type Summary struct {
	Rule          queen.Rule      `json:"rule"`
	LastStart     int64           `json:"last_start"`
	Limit         int             `json:"limit"`
	Walks         int             `json:"walks"`
	Trapped       int             `json:"trapped"`
	Shortest      queen.Outcome   `json:"shortest"`
	Median        int             `json:"median_terms"` // the lower one of an even number
	Mean          float64         `json:"mean_terms"`
	Distribution  []Band          `json:"distribution"`
	Longest       []queen.Outcome `json:"longest"`
	DistinctTraps int             `json:"distinct_traps"`
	CommonTraps   []Trap          `json:"common_traps"`
}

// A Band counts the walks with From to To terms.
type Band struct {
	From  int `json:"from"`
	To    int `json:"to"`
	Walks int `json:"walks"`
}

// A Trap is a square on which walks end.
type Trap struct {
	Square int64 `json:"square"`
	Walks  int   `json:"walks"`
}

// A Tally collects outcomes.
type Tally struct {
	summary Summary
	lengths map[int]int
	traps   map[int64]int
}

// New returns an empty tally for the starts from rule.Start to last.
func New(rule queen.Rule, last int64, limit int) *Tally {
	return &Tally{Summary{Rule: rule, LastStart: last, Limit: limit}, map[int]int{}, map[int64]int{}}
}

// Add counts one walk.
func (t *Tally) Add(o queen.Outcome) {
	s := &t.summary
	s.Walks++
	if s.Walks == 1 || o.Terms < s.Shortest.Terms {
		s.Shortest = o
	}
	t.lengths[o.Terms]++
	if o.Trapped {
		s.Trapped++
		t.traps[o.Last]++
	}
	s.Longest = append(s.Longest, o)
	slices.SortStableFunc(s.Longest, func(a, b queen.Outcome) int { return b.Terms - a.Terms })
	s.Longest = s.Longest[:min(listed, len(s.Longest))]
}

// Summary sums up the walks so far.
func (t *Tally) Summary() Summary {
	s, seen := t.summary, 0
	for _, length := range slices.Sorted(maps.Keys(t.lengths)) {
		walks := t.lengths[length]
		if 2*seen < s.Walks {
			s.Median = length
		}
		seen, s.Mean = seen+walks, s.Mean+float64(length)*float64(walks)
		if from := 1 << (bits.Len(uint(length)) - 1); len(s.Distribution) == 0 || s.Distribution[len(s.Distribution)-1].From != from {
			s.Distribution = append(s.Distribution, Band{From: from, To: 2*from - 1})
		}
		s.Distribution[len(s.Distribution)-1].Walks += walks
	}
	s.Mean, s.DistinctTraps = s.Mean/float64(s.Walks), len(t.traps)
	squares := slices.SortedFunc(maps.Keys(t.traps), func(a, b int64) int { return cmp.Or(t.traps[b]-t.traps[a], cmp.Compare(a, b)) })
	for _, square := range squares[:min(listed, len(squares))] {
		s.CommonTraps = append(s.CommonTraps, Trap{square, t.traps[square]})
	}
	return s
}

func (s Summary) String() string {
	facts := human.Table{Rows: [][]string{
		{"rule", fmt.Sprintf("%v to %d", s.Rule, s.LastStart)},
		{"walks", fmt.Sprintf("%d: %d trapped, %d stopped by the limit of %d terms", s.Walks, s.Trapped, s.Walks-s.Trapped, s.Limit)},
		{"terms", fmt.Sprintf("median %d, mean %.1f, fewest %d (from %d)", s.Median, s.Mean, s.Shortest.Terms, s.Shortest.Start)},
		{"distinct traps", fmt.Sprint(s.DistinctTraps)},
	}}
	bands := human.Table{Header: []string{"terms", "walks", ""}, Align: "rrl"}
	most := slices.MaxFunc(s.Distribution, func(a, b Band) int { return a.Walks - b.Walks }).Walks
	for _, band := range s.Distribution {
		bands.Add(
			fmt.Sprintf("%d to %d", band.From, band.To),
			fmt.Sprint(band.Walks),
			strings.Repeat("#", int(math.Ceil(40*float64(band.Walks)/float64(most)))),
		)
	}
	longest := human.Table{Header: []string{"start", "terms", "last square", "ending"}, Align: "rrrl"}
	for _, o := range s.Longest {
		longest.Add(fmt.Sprint(o.Start), fmt.Sprint(o.Terms), fmt.Sprint(o.Last), map[bool]string{true: "trapped", false: "limit"}[o.Trapped])
	}
	text := facts.Text("") + "\nHow long the walks last:\n" + bands.Text("  ") + "\nThe longest:\n" + longest.Text("  ")
	if s.Trapped == 0 {
		return text
	}
	traps := human.Table{Header: []string{"square", "walks"}, Align: "rr"}
	for _, trap := range s.CommonTraps {
		traps.Add(fmt.Sprint(trap.Square), fmt.Sprint(trap.Walks))
	}
	return text + "\nThe commonest traps:\n" + traps.Text("  ")
}
