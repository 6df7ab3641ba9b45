package store

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// The sample was measured on five commits of github.com/go-chi/chi.
const sampleFolder = "testdata/history/format1"

func TestTheStoredHistoryStillOpens(t *testing.T) {
	s, err := OpenHistory(sampleFolder, map[string]string{"bench": ".", "threshold": "5%"})
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(s.Commits, func(c record.Commit) bool { return strings.HasPrefix(c.Hash, "818fdcf") })
	if len(s.Commits) != 5 || at < 0 || len(s.Commits[at].Steps) == 0 || len(s.Ends.Totals) == 0 {
		t.Errorf("it opened as %+v", s)
	}
}

func TestAChangedFigureIsNoticed(t *testing.T) {
	text, err := os.ReadFile(sampleFolder + "/" + historyName)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parseHistory(strings.Replace(string(text), `"ratio":1`, `"ratio":2`, 1)); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}
