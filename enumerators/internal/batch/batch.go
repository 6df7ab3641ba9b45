package batch

import (
	"math"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/kernel"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// padding is the most entries that a kernel takes in one step. It reads and writes up to so many past the end.
const padding = 16

// A round is one call of a kernel. The batch and the stack each have a column for each word of the
// free cells, and then for each word of the moves. The columns are a pitch apart.
type round struct {
	constants
	tours                  vector // so far, by lane
	batch, stack           []uint64
	batchPitch, stackPitch int
	entries                int
	children, parents      int // what the kernel left in the batch, and what it put on the stack
	layout
}

// A kernelSet has a function for each rule and each layout.
type kernelSet struct {
	split, splitGuarded, lookahead, lookaheadGuarded, lookaheadWide func(*round)
}

var portableKernels = kernelSet{splitPortable, splitPortable, lookaheadPortable, lookaheadPortable, lookaheadWidePortable}

func (k kernelSet) choose(kind tree.Kind, l *layout) func(*round) {
	switch {
	case kind == tree.Split && l.guarded:
		return k.splitGuarded
	case kind == tree.Split:
		return k.split
	case l.words == 2:
		return k.lookaheadWide
	case l.guarded:
		return k.lookaheadGuarded
	}
	return k.lookahead
}

// A Searcher counts subtrees, one after another.
type Searcher struct {
	round
	expand  func(*round)
	cursor  *tree.Cursor
	size    int
	scratch []int

	// The state of one count.
	*buffers
	top     int // of the stack
	nodes   uint64
	steps   int
	poll    func(nodes uint64) bool
	stopped bool
}

// buffers are kept from one count for the next, because clearing them would cost more than a small search.
type buffers struct{ forBatch, forStack []uint64 }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// New returns a searcher of the Split or Lookahead tree, for batches of size entries. The kernels must be available.
func New(g grid.Grid, kind tree.Kind, size int, kernels kernel.Kind) *Searcher {
	s := &Searcher{cursor: tree.New(g, kind), size: size}
	s.lay(g)
	s.constants = s.vectorConstants()
	set, isVector := vectorKernels[kernels]
	if !isVector {
		set = portableKernels
	}
	s.expand = set.choose(kind, &s.layout)
	return s
}

// Count returns the tours and the nodes in the subtree at path. Now and then it tells
// poll of the nodes so far, and gives up if that returns false.
func (s *Searcher) Count(path []int, poll func(nodes uint64) bool) (tours, nodes uint64) {
	s.cursor.Seek(path)
	if s.cursor.IsTour() {
		return 1, 1
	}
	free, moves := s.all, wide{}
	for _, cell := range path {
		free = free.andNot(s.bits[cell])
	}
	s.scratch = s.cursor.Moves(s.scratch[:0])
	for _, cell := range s.scratch {
		moves = moves.or(s.bits[cell])
	}
	s.begin(poll)
	defer spareBuffers.Put(s.buffers)
	if s.hasIslands(free) {
		s.searchRoundIslands(free, moves)
	} else {
		s.handOver(free, moves)
	}
	for s.entries+s.top > 0 && !s.stopped {
		s.step()
	}
	for _, found := range s.tours {
		tours += found
	}
	return tours, s.nodes
}

func (s *Searcher) begin(poll func(nodes uint64) bool) {
	s.buffers, _ = spareBuffers.Get().(*buffers)
	s.batchPitch = s.size + 2*padding
	if need := 2 * s.words * s.batchPitch; len(s.forBatch) < need {
		s.forBatch = make([]uint64, need)
	}
	s.batch, s.stackPitch = s.forBatch, len(s.forStack)/(2*s.words)
	s.tours, s.entries, s.top, s.nodes, s.poll, s.stopped = vector{}, 0, 0, 1, poll, false
}

// handOver gives the kernels an entry, and lets them work once there is a whole batch.
func (s *Searcher) handOver(free, moves wide) {
	if moves.isEmpty() {
		return
	}
	s.makeRoom(1)
	s.putEntry(s.forStack[s.top:], s.stackPitch, free, moves)
	s.top++
	for s.entries+s.top >= s.size && !s.stopped {
		s.step()
	}
}

func (s *Searcher) makeRoom(entries int) {
	if s.top+entries <= s.stackPitch {
		return
	}
	const stagger = 40 // keeps the columns from sharing their sets of the cache
	pitch := 2*(s.top+entries) + stagger
	larger := make([]uint64, 2*s.words*pitch)
	for column := range 2 * s.words {
		copy(larger[column*pitch:], s.forStack[column*s.stackPitch:][:s.top])
	}
	s.forStack, s.stackPitch = larger, pitch
}

// step refills the batch from the stack, and expands it.
func (s *Searcher) step() {
	refill := min(s.size-s.entries, s.top)
	s.top -= refill
	for column := range 2 * s.words {
		rest := s.batch[column*s.batchPitch+s.entries:]
		copy(rest, s.forStack[column*s.stackPitch+s.top:][:refill])
		// An entry with free cells and no moves fills out the last vectors, and yields nothing.
		*(*[padding]uint64)(rest[refill:]) = fillers[column/s.words]
	}
	s.entries += refill
	s.makeRoom(s.size + padding)
	s.stack = s.forStack[s.top:]
	s.expand(&s.round)
	s.nodes += uint64(s.entries)
	s.entries, s.top = s.children, s.top+s.parents
	s.steps++
	if s.steps%16 == 0 {
		s.stopped = !s.poll(s.nodes)
	}
}

var fillers = [2][padding]uint64{[padding]uint64(slices.Repeat([]uint64{math.MaxUint64}, padding))}

func (l *layout) putEntry(columns []uint64, pitch int, free, moves wide) {
	if l.words == 1 {
		columns[0], columns[pitch] = free.low, moves.low
		return
	}
	columns[0], columns[pitch], columns[2*pitch], columns[3*pitch] = free.low, free.high, moves.low, moves.high
}

// Bytes bounds the memory of a searcher, whose stack may hold a batch for each cell.
func Bytes(g grid.Grid, size int) float64 { return float64(2 * 32 * size * min(g.Free(), MaxCells)) }
