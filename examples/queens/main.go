// Queens gives the harness a problem of its own: placing n queens so that none attacks another.
//
//	go run . run
package main

import (
	"strconv"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
)

func main() { cli.Main(queens()) }

func queens() bench.Problem[int, uint64] {
	p := bench.Problem[int, uint64]{
		Name: "queens", Unit: "node",
		About: "In how many ways can n queens stand on an n x n board, with no two on one line? Each search places them row by row.",
		Variants: []bench.Variant[int, uint64]{
			{Name: "scan", Idea: "check each square against the queens so far", Tree: "rows", Solve: scan},
			{Name: "marks", Idea: "mark the lines that are taken", Tree: "rows", Improves: "scan", Solve: marks},
			{Name: "bits", Idea: "the taken lines in three words", Tree: "rows", Improves: "marks", Solve: bits},
			{Name: "mirror", Idea: "half the first row, counted twice", Improves: "bits", Solve: mirror},
		},
		Suites: map[string][]string{"quick": {"8"}, "default": {"8", "10", "11"}},
		Args:   func(n int) map[string]string { return map[string]string{"n": strconv.Itoa(n)} },
		Picture: &bench.Picture{
			Caption: "One of the 92 ways for n = 8", Rows: 8, Cols: 8,
			Dots: [][2]int{{0, 0}, {4, 1}, {7, 2}, {5, 3}, {2, 4}, {6, 5}, {1, 6}, {3, 7}},
		},
	}
	// From the OEIS: A000170 (N. J. A. Sloane), and A319283 (Peter Luschny, after Don Knuth).
	solutions := []uint64{1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200}
	nodes := []uint64{2, 3, 6, 17, 54, 153, 552, 2057, 8394, 35539, 166926, 856189}
	for i := range solutions {
		p.Cases = append(p.Cases, bench.Case[int, uint64]{
			Name: strconv.Itoa(i + 1), Input: i + 1, Size: i + 1,
			Want: &solutions[i], Source: "A000170", Work: map[string]uint64{"rows": nodes[i]},
		})
	}
	return p
}
