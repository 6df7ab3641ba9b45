package graph_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/graph"
	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// closedKingsTours is the count for 4x30, which needs two limbs.
const closedKingsTours = "8642175300034800494581015832266270020"

// storedCheckpoint copies the folder that a count of those tours left when it was stopped part of the way.
func storedCheckpoint(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1/king-4x30-closed")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTheStoredCheckpointStillResumes(t *testing.T) {
	var notes []string
	options := tour.Options{Checkpoint: storedCheckpoint(t), Notify: func(note string) { notes = append(notes, note) }}
	got, err := graph.Named("graph-sweep").Count(t.Context(), on(t, "king", tour.Board{Rows: 4, Cols: 30, Closed: true}), options)
	if err != nil || got.Tours.String() != closedKingsTours || !strings.Contains(strings.Join(notes, "\n"), "at vertex 86 of 120") {
		t.Errorf("%v tours, %v; notes %q", got.Tours, err, notes)
	}
}

func TestACheckpointServesOneQuestion(t *testing.T) {
	closed := on(t, "king", tour.Board{Rows: 4, Cols: 30, Closed: true})
	open, partial, fromStart := closed, closed, closed
	open.Closed, partial.Partial, fromStart.Start = false, true, 1
	for name, q := range map[string]graph.Query{"open": open, "partial": partial, "from a start": fromStart} {
		_, err := graph.Named("graph-sweep").Count(t.Context(), q, tour.Options{Checkpoint: storedCheckpoint(t)})
		if !errors.Is(err, checkpoint.ErrOtherJob) {
			t.Errorf("%s: it went on from the checkpoint of closed tours: %v", name, err)
		}
	}
}
