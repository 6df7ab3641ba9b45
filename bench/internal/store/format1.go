package store

import (
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// undescribed has the problems of the first runs, which hold no descriptions.
//
//go:embed undescribed.json
var undescribed []byte

// format1 is what a run of format 1 has that format 2 does not.
type format1 struct {
	Workloads []struct {
		Entries []struct {
			Method string
			// Control marks a second copy of a contender, by which the first release showed the noise.
			Control bool
		}
	}
}

// upgrade turns a run that was read from format 1 into format 2.
func upgrade(text string, r *record.Run) error {
	var old format1
	if err := json.Unmarshal([]byte(text), &old); err != nil {
		return err
	}
	if len(r.Problems) == 0 {
		if err := json.Unmarshal(undescribed, &r.Problems); err != nil {
			return err
		}
	}
	for i, w := range r.Workloads {
		if w == nil || slices.Contains(w.Entries, nil) {
			return errors.New("a workload or a contender is missing")
		}
		var kept, controls []*record.Entry
		for j, e := range w.Entries {
			was := old.Workloads[i].Entries[j]
			if e.Probed = was.Method == "sliced"; e.Anchor != "" {
				e.Turns = was.Method
			}
			if was.Control {
				controls = append(controls, e)
			} else {
				kept = append(kept, e)
			}
		}
		w.Entries = kept
		for _, e := range kept {
			e.Doubt = noiseFloor(kept, controls)
		}
	}
	for _, p := range r.Profiles {
		guessOrigins(p.Root)
	}
	return nil
}

// noiseFloor is the furthest that a control's time was from its original's in any round, as a fraction.
func noiseFloor(entries, controls []*record.Entry) (floor float64) {
	for _, control := range controls {
		for _, e := range entries {
			for round := 0; e.Strategy == control.Strategy && round < min(len(e.Samples), len(control.Samples)); round++ {
				ratio := control.Samples[round].Seconds / e.Samples[round].Seconds
				floor = max(floor, ratio-1, 1/ratio-1)
			}
		}
	}
	return floor
}

// guessOrigins has only the names to go by, in which the path of the package is cut short.
func guessOrigins(f *record.Frame) {
	if f == nil {
		return
	}
	pkg, _, _ := strings.Cut(f.Name, ".")
	if slices.Contains([]string{"runtime", "maps", "slices", "sync", "time", "context", "big", "bits"}, pkg) {
		f.Origin = record.Library
	}
	for _, child := range f.Children {
		guessOrigins(child)
	}
}
