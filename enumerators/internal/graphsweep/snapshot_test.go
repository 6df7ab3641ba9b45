package graphsweep

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
)

func TestASweepResumesAtAnyVertex(t *testing.T) {
	const vertices, cycles = 9, 20160 // 8!/2, in the complete graph
	p := Problem{Neighbours: make([][]int, vertices), Start: Anywhere, End: Anywhere, Closed: true}
	for i := range vertices * vertices {
		if a, b := i/vertices, i%vertices; a != b {
			p.Neighbours[a] = append(p.Neighbours[a], b)
		}
	}
	order := FindOrder(t.Context(), p)
	for stop := range vertices + 1 {
		var notes []string
		store, err := checkpoint.Open(t.TempDir(), "test", func(note string) { notes = append(notes, note) })
		if err != nil {
			t.Fatal(err)
		}
		_, orderErr := storedOrder(store, p, order)
		s, err := newSweeper(p, order, Job{Store: store})
		for range stop {
			err = cmp.Or(err, s.advance(t.Context()))
		}
		s.save(t.Context())
		s.release()
		got, _, countErr := Count(t.Context(), p, order, Job{Store: store, Threads: 2})
		store.Close()
		if err := cmp.Or(orderErr, err, countErr); err != nil || got.Int64() != cycles {
			t.Errorf("stopped at %d: %v cycles, %v", stop, got, err)
		}
		if want := fmt.Sprintf("at vertex %d of", stop); !strings.Contains(strings.Join(notes, ""), want) {
			t.Errorf("stopped at %d: the notes are %q", stop, notes)
		}
	}
}
