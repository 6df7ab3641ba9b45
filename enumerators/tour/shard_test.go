package tour_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func shards(t *testing.T, name string, b tour.Board, n int) []tour.Shard {
	t.Helper()
	var stored bytes.Buffer
	for k := n; k >= 1; k-- {
		shard, err := tour.CountShard(t.Context(), tour.Named(name), b, tour.Options{Threads: k%2 + 1}, k, n)
		if err != nil || json.NewEncoder(&stored).Encode(shard) != nil {
			t.Fatal(err)
		}
	}
	all, err := tour.ReadShards(&stored)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestShardsAddUp(t *testing.T) {
	for name, boards := range map[string][]tour.Board{
		"womack":    {size(4, 5)},
		"pruned":    {size(1, 1), size(5, 5), {Rows: 4, Cols: 6, Closed: true}},
		"lookahead": {size(6, 6), {Rows: 3, Cols: 3, Closed: true}},
		"frontier":  {size(3, 3), size(5, 150), {Rows: 3, Cols: 3, Closed: true}},
	} {
		for _, b := range boards {
			want := count(t, name, b, tour.Options{})
			for _, n := range []int{1, 2, 3, 50} {
				got, err := tour.Merge(shards(t, name, b, n))
				if err != nil || got.Tours.Cmp(want.Tours) != 0 || name != "frontier" && got.Work != want.Work {
					t.Errorf("%s on %v in %d shards: %v, %v; want %v", name, b, n, got, err, want)
				}
			}
		}
	}
	if last := shards(t, "frontier", size(5, 150), 50)[0]; !last.Idle {
		t.Errorf("shard 50 of 50 is not idle: %+v", last)
	}
}

func TestMergeRefuses(t *testing.T) {
	good := shards(t, "pruned", size(5, 5), 3)
	edited, newer := good[0], good[0]
	edited.Paths += "0"
	newer.Format++
	for want, given := range map[string][]tour.Shard{
		"shard 2/3 is missing":  {good[0], good[2]},
		"shard 2/3 is repeated": {good[1], good[1], good[2]},
		`"5x6"`:                 {shards(t, "pruned", size(5, 6), 3)[0], good[1], good[2]},
		`by "batch"`:            {shards(t, "batch", size(5, 5), 3)[0], good[1], good[2]},
		"mismatched":            {shards(t, "pruned", size(5, 5), 4)[1], good[1], good[2]},
		"damaged":               {edited, good[1], good[2]},
		"upgrade":               {newer, good[1], good[2]},
		"no shards":             nil,
	} {
		if _, err := tour.Merge(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Stored shards must merge with each other, and with shards made today, in every later version.
func TestStoredShardsStillMerge(t *testing.T) {
	for name, b := range map[string]tour.Board{"lookahead": size(6, 6), "pruned": size(6, 6), "frontier": size(5, 150)} {
		data, err := os.ReadFile("testdata/format1/" + name + ".shards.json")
		if err != nil {
			t.Fatal(err)
		}
		stored, err := tour.ReadShards(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		for _, given := range [][]tour.Shard{stored, slices.Concat(stored[:2], shards(t, name, b, 3)[:1])} {
			if got, err := tour.Merge(given); err != nil || got.Tours.Cmp(count(t, "frontier-map", b, tour.Options{}).Tours) != 0 {
				t.Errorf("%s: %v, %v", name, got, err)
			}
		}
	}
}

func FuzzReadShards(f *testing.F) {
	counts := map[string]bool{}
	for _, name := range []string{"lookahead", "frontier"} {
		data, _ := os.ReadFile("testdata/format1/" + name + ".shards.json")
		f.Add(data)
	}
	for _, b := range []tour.Board{size(6, 6), size(5, 150)} {
		counts[count(f, "frontier", b, tour.Options{}).Tours.String()] = true
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		given, _ := tour.ReadShards(bytes.NewReader(data))
		if result, err := tour.Merge(given); err == nil && !counts[result.Tours.String()] {
			t.Errorf("changed shards merged to %v", result.Tours)
		}
	})
}
