package bench

import (
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/workload"
)

// A suite is a list of workloads, and the time to spend on them.
type suite struct {
	rows                 []row
	minRounds, maxRounds int
	budget               time.Duration // no round beyond minRounds starts unless it should end within this
	sampleTime           time.Duration
	profileTime          time.Duration
	slowCall             time.Duration // a contender of unknown speed stays off boards where it should take longer
	announce             bool          // say the expected time first
}

// A row is a workload and who runs it.
type row struct {
	board  tour.Board
	walk   string
	from   tour.Tree // the largest tree that runs here; any if empty
	except []string
	only   []string // if set, just these
	also   []string // with settings
}

func size(rows, cols int) tour.Board { return tour.Board{Rows: rows, Cols: cols} }

// treeOrder lists the trees from the most work to the least.
var treeOrder = []tour.Tree{tour.Full, tour.Womack, tour.Split, tour.Lookahead, tour.Frontier}

// admits reports whether the row has room for c, and whether that is certain without an estimate of its time.
func (r row) admits(c *workload.Contender) (admitted, certain bool) {
	rank := slices.Index(treeOrder, c.Tree)
	switch {
	case r.only != nil:
		return slices.Contains(r.only, c.Name), true
	case slices.Contains(r.except, c.Name):
		return false, true
	case c.Walker != nil:
		return true, true
	case rank < 0 || r.from == "":
		return true, false
	}
	return rank >= slices.Index(treeOrder, r.from), true
}

func suiteNamed(name string) (suite, error) {
	const ms, s = time.Millisecond, time.Second
	plainMap, plainWalk := []string{"frontier-map"}, []string{"queen-naive"}
	small := []row{{board: size(4, 4), from: tour.Full}, {board: size(5, 5), from: tour.Full}, {board: size(6, 6), from: tour.Full}}
	sweeps := []row{
		{board: size(10, 10), from: tour.Frontier},
		{board: size(12, 12), from: tour.Frontier},
		{board: size(14, 14), from: tour.Frontier, except: plainMap},
	}
	walks := []row{{walk: "A336402"}, {walk: "A336446"}}
	switch name {
	case "quick":
		return suite{
			rows: slices.Concat(small[:2], []row{
				{board: size(6, 6), from: tour.Split},
				{board: size(10, 4), from: tour.Split},
				{board: size(10, 10), from: tour.Frontier, except: plainMap},
			}, walks),
			minRounds: 6, maxRounds: 6, sampleTime: 10 * ms, profileTime: 200 * ms, slowCall: s / 4,
		}, nil
	case "", "default":
		return suite{
			rows: slices.Concat(small, []row{{board: size(10, 4), from: tour.Womack}, {board: size(7, 7), from: tour.Split}},
				sweeps, walks, []row{{walk: "A330979"}, {walk: "A330979:1000000", except: plainWalk}}),
			minRounds: 6, maxRounds: 12, budget: 110 * s, sampleTime: 40 * ms, profileTime: s, slowCall: 5 * s,
		}, nil
	case "historic":
		ruleGain := []string{"bytegrid", "pruned"}
		return suite{
			rows: []row{
				{board: size(10, 4), from: tour.Womack},
				{board: size(5, 8), only: ruleGain},
				{board: size(6, 7), only: ruleGain},
				{board: size(5, 9), only: []string{"naive", "womack"}},
				{board: size(7, 7), from: tour.Split},
			},
			minRounds: 2, maxRounds: 2, sampleTime: 100 * ms, profileTime: s, slowCall: 30 * s, announce: true,
		}, nil
	case "full":
		return suite{
			rows: slices.Concat(small, []row{
				{board: size(10, 4), from: tour.Womack},
				{board: size(7, 7), from: tour.Split, also: []string{"pruned:threads=2", "batch:threads=2", "lookahead:threads=2"}},
				{board: size(8, 8), from: tour.Lookahead, also: []string{"lookahead:threads=2"}},
			}, sweeps, []row{{board: size(16, 16), from: tour.Frontier, except: plainMap, also: []string{"frontier:threads=2"}}},
				walks, []row{{walk: "A330979:1000000"}, {walk: "A330979:10000000", only: []string{"queen-bitboard"}}}),
			minRounds: 10, maxRounds: 10, sampleTime: 200 * ms, profileTime: 3 * s, slowCall: 30 * s, announce: true,
		}, nil
	}
	return suite{}, fmt.Errorf("there is no suite %q: choose from quick, default, historic and full", name)
}
