package flame

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func sample(functions ...string) *profile.Sample {
	s := new(profile.Sample)
	for line, name := range slices.Backward(functions) {
		s.Location = append(s.Location, &profile.Location{Line: []profile.Line{{Function: &profile.Function{Name: name}, Line: int64(line)}}})
	}
	return s
}

func names(s stack) string {
	var all []string
	for _, line := range s {
		all = append(all, line.Function.Name)
	}
	return strings.Join(all, " ")
}

func TestFold(t *testing.T) {
	stacks := fold(&profile.Profile{Sample: []*profile.Sample{
		sample(append(slices.Repeat([]string{"visit"}, 63), "malloc")...),
		sample("main", "count", "visit", "helper", "visit", "visit"),
		sample(slices.Repeat([]string{"stranger"}, 64)...),
	}}, nil)
	for i, want := range []string{"main count visit malloc", "main count visit", lostRoot + " stranger"} {
		if got := names(stacks[i]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if line := stacks[1][2].Line; line != 5 {
		t.Errorf("the folded frame has line %d, want that of the innermost, 5", line)
	}
}

func TestSearchTooDeepForAnyWholeSample(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulator takes no profiles")
	}
	cpu, _, err := Record(t.Context(), 500*time.Millisecond, func(ctx context.Context) error {
		_, err := tour.Named("pruned").Count(ctx, tour.Board{Rows: 14, Cols: 14}, tour.Options{})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	searching := 0
	for _, s := range cpu.stacks {
		if text := names(s); strings.Contains(text, "visitUnsplit") {
			if searching++; strings.Count(text, "visitUnsplit") != 1 || !strings.Contains(text, "flame.Record") {
				t.Fatalf("a stack was not repaired: %s", text)
			}
		}
	}
	if err := cpu.Folded().CheckValid(); err != nil || searching == 0 || !strings.HasPrefix(cpu.HotLines(1)[0].File, "enumerators/tour/") {
		t.Errorf("%d samples in the search, the hottest on %+v: %v", searching, cpu.HotLines(1), err)
	}
}
