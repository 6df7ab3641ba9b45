package tour_test

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func openBoard(t *testing.T, name string) tour.Board {
	t.Helper()
	b, err := tour.OpenBoard(filepath.Join("testdata", "boards", name))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestBoardsAreJudgedByTheirFreeCells(t *testing.T) {
	for name, want := range map[string]string{
		"staircase.txt": "7897649152", "ring.txt": "2", "snake.txt": "1", "padded.txt": "52", "cooling.txt": "301716", "quoted.csv": "1",
	} {
		b := openBoard(t, name)
		got, err := tour.Fastest(b).Count(t.Context(), b, tour.Options{Memory: 64 << 20})
		if err != nil || got.Tours.String() != want {
			t.Errorf("%s: %v tours, %v; want %s", name, got.Tours, err, want)
		}
		for sampled, err := range tour.Sample(t.Context(), b, 2, 1) {
			if err = cmp.Or(err, b.Check(sampled)); err != nil {
				t.Errorf("a sample of %s: %v", name, err)
			}
		}
	}
}

func TestHolesDoNotCountAgainstListing(t *testing.T) {
	listed := 0
	for _, err := range tour.All(t.Context(), openBoard(t, "padded.txt")) {
		if err != nil {
			t.Fatal(err)
		}
		listed++
	}
	if listed != 52 {
		t.Errorf("%d tours, want 52", listed)
	}
}

func TestARefusalRecommendsOnlyWhatWorks(t *testing.T) {
	recommended := 0
	for _, b := range []tour.Board{openBoard(t, "staircase.txt"), openBoard(t, "ring.txt"), {Rows: 40, Cols: 40}, {Rows: 9, Cols: 9}} {
		for _, s := range exhibits() {
			refusal, ok := errors.AsType[*tour.UnsupportedError](s.Supports(b))
			if !ok || refusal.Try == "" {
				continue
			}
			recommended++
			if _, err := tour.Named(refusal.Try).Count(t.Context(), b, tour.Options{}); err != nil {
				t.Errorf("%v, but: %v", refusal, err)
			}
		}
	}
	if recommended == 0 {
		t.Error("nothing was recommended")
	}
}

func TestEmptyCellsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"S,,\n,#,\n,,\n":      "line 1, column 2",
		"S,.,.\n.,,.\n":       "line 2, column 2",
		"S,.,\n,.,.\n":        "line 2, column 1",
		"S\t\t\n\t#\t\n":      "line 2, column 1",
		`"S","","."` + "\n":   "line 1, column 2",
		"S;.;.;.\n.;.;;\n":    "line 2, column 3",
		"S,\n.,\n":            "line 1, column 2",
		".\t\t.\n.\t.\t.\n\n": "line 1, column 2",
	} {
		if b, err := tour.ReadBoard(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want+": this cell is empty") {
			t.Errorf("%q: got %v, %v; want %s", text, b, err, want)
		}
	}
}

func TestLongThinBoardsNeedLittleMemory(t *testing.T) {
	counts, err := tour.Strip(t.Context(), 1, 1_000_000, tour.Options{Memory: 512 << 20})
	if err != nil || counts[len(counts)-1].Int64() != 1 {
		t.Errorf("a strip of one row: %v", err)
	}
	b := tour.Board{Rows: 2, Cols: 50_000}
	for sampled, err := range tour.Sample(t.Context(), b, 1, 1) {
		if err = cmp.Or(err, b.Check(sampled)); err != nil {
			t.Error(err)
		}
	}
}
