package reference

import (
	"fmt"
	"math/big"
	"os"
	"runtime"
	"strings"
	"testing"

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

func TestSmallestRecordsCanBeRepeated(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	var records []Record
	if err := load("../../"+recordsFile, &records); err != nil {
		t.Fatal(err)
	}
	for _, r := range records[:2] {
		got, err := tour.Named("frontier").Count(t.Context(), tour.Board{Rows: r.Side, Cols: r.Side}, tour.Options{Threads: 2})
		if err != nil || got.Tours.String() != r.Tours {
			t.Errorf("%dx%[1]d: %v, %v; the record is %s", r.Side, got.Tours, err, r.Tours)
		}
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
		if got, err := tour.Named(strategy).Count(t.Context(), next, tour.Options{Threads: 2}); err != nil || got.Tours.Cmp(predicted) != 0 {
			t.Errorf("the recurrence for %d rows does not give the count of %v (%v)", rows, next, err)
		}
	}
}
