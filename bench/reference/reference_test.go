package main

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestDocsAgreeWithTheData(t *testing.T) {
	t.Chdir("../..")
	files, err := render()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if runtime.GOARCH != "amd64" && strings.HasSuffix(name, ".svg") {
			continue // other processors round the coordinates differently
		}
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s disagrees with the data under results: run make docs (%v)", name, err)
		}
	}
}

func storedRecords(t *testing.T) (records []computedTerm) {
	t.Helper()
	if err := load("../../"+recordsFile, &records); err != nil {
		t.Fatal(err)
	}
	return records
}

func TestRecordsGiveThePublishedFileOfA000532(t *testing.T) {
	want, terms, _ := known.BFileSHA256("A000532")
	lines := slices.Collect(strings.Lines(bFiles(storedRecords(t))[recordsDir+"/b000532.txt"]))
	lines = slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines[:terms], "")))); got != want {
		t.Errorf("the first %d terms have the hash %s, want %s", terms, got, want)
	}
}

func TestSmallestRecordsCanBeRepeated(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	repeated := 0
	for _, r := range storedRecords(t) {
		family, _ := known.FamilyOf(r.Sequence)
		b := family.Board(r.Index)
		if b.Rows > 17 || family.AnyStart {
			continue
		}
		repeated++
		if got, err := tour.Fastest(b).Count(t.Context(), b, tour.Options{Threads: 2}); err != nil || got.Tours.String() != r.Term {
			t.Errorf("%v: %v, %v; the record is %s", b, got.Tours, err, r.Term)
		}
	}
	if repeated == 0 {
		t.Error("no record is small enough")
	}
}

func TestStoredRecurrencesPredictACount(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	for _, rows := range []int{9, 10} {
		var r struct{ Coefficients, Initial []string }
		if err := load(fmt.Sprintf("../../results/recurrences/rows-%d.json", rows), &r); err != nil {
			t.Fatal(err)
		}
		predicted := new(big.Int)
		for i, text := range r.Coefficients {
			c, _ := new(big.Int).SetString(text, 10)
			term, _ := new(big.Int).SetString(r.Initial[len(r.Initial)-1-i], 10)
			predicted.Add(predicted, c.Mul(c, term))
		}
		next := tour.Board{Rows: rows, Cols: len(r.Initial) + 1}
		strategy := map[int]string{9: "frontier-map", 10: "frontier"}[rows]
		got, err := tour.Named(strategy).Count(t.Context(), next, tour.Options{Threads: 2})
		if err != nil || got.Tours.Cmp(predicted) != 0 {
			t.Errorf("the recurrence for %d rows does not give the count of %v (%v)", rows, next, err)
		}
	}
}

func TestAGainOverAPeerAgreesWithTheTimesBesideIt(t *testing.T) {
	ours := &program{Seconds: []float64{1, 2, 4}}
	j := job{Programs: []*program{
		{Peer: true, Seconds: []float64{90, 90, 90}},
		{Peer: true, Seconds: []float64{30, 40, 20}},
		ours,
	}}
	if got := j.gain(ours); got != 15 {
		t.Errorf("the gain is %v, want 30 s over 2 s", got)
	}
	if got, want := j.gainRange(ours), "5.00 to 30.0"; got != want {
		t.Errorf("the range is %q, want %q", got, want)
	}
}

func TestAJobTimesItsProgramsAndChecksTheirAnswers(t *testing.T) {
	j := job{answer: "linux|darwin|windows", Programs: []*program{{Name: "go", argv: []string{"go", "env", "GOHOSTOS"}}}}
	if err := j.measure(t.Context()); err != nil || len(j.Programs[0].Seconds) != peerRounds {
		t.Errorf("%v, %v", j.Programs[0].Seconds, err)
	}
	if j.answer = "plan9"; j.measure(t.Context()) == nil {
		t.Error("a wrong answer passed")
	}
}
