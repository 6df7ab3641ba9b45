package reference

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/primes"
	"github.com/tourbench/tourbench/internal/process"
	"github.com/tourbench/tourbench/internal/sweep"
)

const peerRounds = 6

// Peers is the stored form of the measurements beside other programs.
type Peers struct {
	Date    string          `json:"date"`
	Machine machine.Machine `json:"machine"`
	Matches []*Match        `json:"matches"`
}

// A Match is one job, done by a peer first and then by others.
type Match struct {
	Job     string    `json:"job"`
	Players []*Player `json:"players"`

	answer string
}

// A Player is a whole process, timed once a round.
type Player struct {
	Name    string    `json:"name"`
	Peer    bool      `json:"peer"`
	Seconds []float64 `json:"seconds"`
	Memory  uint64    `json:"memory"` // the peak, in bytes

	argv []string
}

// MeasurePeers times the bench binary beside ddpaths, ssham and path-counter-N from a folder, and checks every answer.
func MeasurePeers(ctx context.Context, bench, folder string) error {
	scratch, err := os.MkdirTemp("", "tourbench-peers-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	lists, graph := filepath.Join(scratch, "14x14.dat"), filepath.Join(scratch, "8x8.gb")
	if err := errors.Join(os.WriteFile(lists, []byte(adjacencyLists(14)), 0o666), os.WriteFile(graph, []byte(graphBase(8)), 0o666)); err != nil {
		return err
	}
	peer := func(name, program string, args ...string) *Player {
		return &Player{Name: name, Peer: true, argv: append([]string{filepath.Join(folder, program)}, args...)}
	}
	ours := func(name, args string) *Player {
		return &Player{Name: name, argv: append([]string{bench, "count"}, strings.Fields(args)...)}
	}
	tours := func(side int, closed bool) *big.Int {
		c, _ := known.Tours(tour.Board{Rows: side, Cols: side, Closed: closed})
		return c.Tours
	}
	matches := []*Match{
		{Job: "8x8, reaching every tour", answer: tours(8, false).String(), Players: []*Player{
			peer("SSHAM", "ssham", graph),
			ours("lookahead", "8x8 --strategy lookahead --threads 1"),
			ours("lookahead, 2 threads", "8x8 --strategy lookahead --threads 2"),
		}},
		{Job: "14x14", answer: tours(14, false).String(), Players: []*Player{
			peer("TdZdd ddpaths", "ddpaths", "-hamilton", "-count", lists),
			peer("TdZdd ddpaths -p, 2 threads", "ddpaths", "-p", "-hamilton", "-count", lists),
			ours("frontier", "14x14 --threads 1"),
			ours("frontier, 2 threads", "14x14 --threads 2"),
		}},
	}
	modulus := sweep.Primes(1)[0]
	for _, side := range []int{16, 18} {
		matches = append(matches, &Match{
			Job: fmt.Sprintf("%dx%[1]d closed, one residue", side), answer: fmt.Sprint(primes.Reduce(tours(side, true), modulus)),
			Players: []*Player{
				peer("FastGridPathCounter", fmt.Sprint("path-counter-", side), fmt.Sprint(modulus)),
				ours("frontier, with its bounding pass", fmt.Sprint(side, " --closed --threads 1 --shard 1/99")),
			},
		})
	}
	for round := range peerRounds {
		for _, m := range matches {
			for i := range m.Players {
				if err := m.Players[(i+round)%len(m.Players)].play(ctx, m.answer); err != nil {
					return fmt.Errorf("%s: %w", m.Job, err)
				}
			}
		}
	}
	return store(peersFile, Peers{today(), thisMachine(), matches})
}

func (p *Player) play(ctx context.Context, answer string) error {
	var output strings.Builder
	cmd := process.Command(ctx, p.argv[0], p.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	began := time.Now()
	err := process.Run(cmd)
	p.Seconds = append(p.Seconds, time.Since(began).Seconds())
	if err != nil || !regexp.MustCompile(`\b`+answer+`\b`).MatchString(output.String()) {
		return errors.Join(err, fmt.Errorf("%s did not print %s: %.300q", p.Name, answer, output.String()))
	}
	p.Memory = max(p.Memory, peakMemory(cmd.ProcessState))
	return nil
}

// The peers take a general graph. In these the start is the last cell, which suits a sweep, and a
// free end is an extra vertex joined to each cell on which a tour can end: those with the first cell's
// colour if the side is odd, and the others if it is even.
func canEnd(side, cell int) bool { return (cell/side+cell%side+side)%2 == 1 && cell != side*side-1 }

// adjacencyLists has a line for the extra vertex, and then one for each cell, in the order of the sweep.
func adjacencyLists(side int) string {
	text := "\n"
	for cell := range side * side {
		var neighbours []string
		if canEnd(side, cell) {
			neighbours = append(neighbours, "1")
		}
		if cell%side < side-1 {
			neighbours = append(neighbours, strconv.Itoa(cell+3))
		}
		if cell/side < side-1 {
			neighbours = append(neighbours, strconv.Itoa(cell+side+2))
		}
		text += strings.Join(neighbours, " ") + "\n"
	}
	return text
}

// graphBase writes the Stanford GraphBase format. A second extra vertex closes each tour into a cycle.
func graphBase(side int) string {
	cells := side * side
	first, arcs := slices.Repeat([]string{"0"}, cells+2), []string(nil)
	join := func(u, v int) {
		for _, arc := range [2][2]int{{u, v}, {v, u}} {
			arcs = append(arcs, fmt.Sprintf("V%d,%s,1\n", arc[1], first[arc[0]]))
			first[arc[0]] = fmt.Sprint("A", len(arcs)-1)
		}
	}
	for cell := range cells {
		if cell%side < side-1 {
			join(cell, cell+1)
		}
		if cell/side < side-1 {
			join(cell, cell+side)
		}
		if canEnd(side, cell) {
			join(cell, cells)
		}
	}
	join(cells, cells+1)
	join(cells-1, cells+1)
	text := fmt.Sprintf("* GraphBase graph (util_types ZZZZZZZZZZZZZZ,%dV,%dA)\n\"grid\",%[1]d,%[2]d\n* Vertices\n", len(first), len(arcs))
	for vertex, arc := range first {
		text += fmt.Sprintf("\"%d\",%s\n", vertex, arc)
	}
	return text + "* Arcs\n" + strings.Join(arcs, "") + "* Checksum -1\n"
}
