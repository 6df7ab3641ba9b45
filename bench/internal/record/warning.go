package record

import (
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

// A WarningKind is something that a reader must know, worded with {names} and {detail}.
type WarningKind string

// The kinds of warning.
const (
	OnlyOnOneSide    WarningKind = "not compared, as on the {detail} side only: {names}"
	FailsOnBoth      WarningKind = "{names} fails on both sides, so it is left out: {detail}"
	FailsOnOld       WarningKind = "{names} failed on the old side, so it is left out: {detail}"
	SkipsOnBoth      WarningKind = "{names} is skipped: {detail}"
	SkipsOnOld       WarningKind = "{names} is skipped on the old side: {detail}"
	SkipsOnNew       WarningKind = "{names} is skipped on the new side: {detail}"
	OldSideCrashed   WarningKind = "the old side did not finish: {detail}"
	NothingYet       WarningKind = "the old side has none of these benchmarks, so there is nothing to compare yet"
	UnitOnOneSide    WarningKind = "{detail} is not compared where only one side reports it: {names}"
	NegativeValues   WarningKind = "{names} has negative values in {detail}, which have no ratio"
	OtherProcessors  WarningKind = "results on {detail} processors are set against each other: {names}"
	OtherMachines    WarningKind = "the machines differ: {detail}"
	PooledSettings   WarningKind = "results with different values of {names} were pooled, since the two sides have none in common"
	NotInterleaved   WarningKind = "stored results were not interleaved, so a change in the machine's load reads as a change in the code"
	UnreadLine       WarningKind = "cannot read the result line {detail}"
	UnreadMetric     WarningKind = "{names} is passed over where it is missing, or is no finite number"
	PartialRun       WarningKind = "the run is partial"
	Interrupted      WarningKind = "interrupted, so these are the rounds so far"
	EditsSettings    WarningKind = "the change edits bench.toml, and the settings in force are those of the working tree"
	PlainRuns        WarningKind = "measured by plain runs, which are noisier than turns: {detail}"
	Crowded          WarningKind = "other programs kept cores from the threads of these, so their intervals also cover the uncorrected times: {names}"
	IgnoresCalls     WarningKind = "these ignore b.N, so they measure nothing: {names}"
	EmptyLoop        WarningKind = "these cost what an empty loop does, so the compiler may have deleted their work: {names}"
	NotExplained     WarningKind = "{names} is not fully explained: {detail}"
	NoBenchmarkAlike WarningKind = "the two ends have no benchmark in common that is unedited"
)

// A Warning is one kind of caveat, with all the benchmarks or units that it holds for.
type Warning struct {
	Kind   WarningKind
	Detail string
	Names  []string
}

func (w Warning) String() string {
	return strings.NewReplacer("{names}", human.Some(w.Names), "{detail}", w.Detail).Replace(string(w.Kind))
}

// Warnings have each kind and detail once.
type Warnings []Warning

// Add adds a warning, or more names to one that is there.
func (all *Warnings) Add(kind WarningKind, detail string, names ...string) {
	at := slices.IndexFunc(*all, func(w Warning) bool { return w.Kind == kind && w.Detail == detail })
	if at < 0 {
		at, *all = len(*all), append(*all, Warning{Kind: kind, Detail: detail})
	}
	for _, name := range names {
		if w := &(*all)[at]; !slices.Contains(w.Names, name) {
			w.Names = append(w.Names, name)
		}
	}
}

// Strings words them.
func (all Warnings) Strings() []string {
	worded := []string{}
	for _, w := range all {
		worded = append(worded, w.String())
	}
	return worded
}
