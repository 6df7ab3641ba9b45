package lengths

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// MaxSearchVertices bounds the sets of the search, which has one of them for the neighbours of each vertex.
const MaxSearchVertices = 20_000

// A set has a bit for each vertex.
type set []uint64

func (s set) has(v int) bool { return s[v/64]>>(v%64)&1 == 1 }
func (s set) flip(v int)     { s[v/64] ^= 1 << (v % 64) }

func (s set) members(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

func (s set) countCommon(other set) (n uint64) {
	for i, word := range s {
		n += uint64(bits.OnesCount64(word & other[i]))
	}
	return n
}

type searcher struct {
	Problem
	Job
	ctx        context.Context
	words      int
	limbs      int
	adjacent   []set
	twins      []set // of each vertex, itself included; nil if it has none
	firstTwin  []int
	remembered map[string][]uint64
	held       uint64
	frames     []frame // by the length that is left
	rings      []set
	ring, seen set
	next       set
	key        []byte
	recursions uint64
	stopped    bool
}

// A frame is the room for one call. Its counts go by the length still to come, or are one sum.
type frame struct {
	usable set
	counts []uint64
}

// Search returns the counts by length, or with OnlySum all of them as the last, and its recursions.
func Search(ctx context.Context, p Problem, job Job) ([]*big.Int, uint64, error) {
	n := len(p.Neighbours)
	if n > MaxSearchVertices {
		return nil, 0, fmt.Errorf("the search takes at most %d vertices that a path can use, and there are %d", MaxSearchVertices, n)
	}
	s := &searcher{Problem: p, Job: job, ctx: ctx, words: (n + 63) / 64, limbs: p.mostLimbs(), remembered: map[string][]uint64{}}
	room := 8 * (2*n*s.words + (p.Limit+1)*(2*s.words+s.size(p.Limit)))
	if err := job.Account.Take(uint64(room)); err != nil {
		return nil, 0, err
	}
	defer func() { job.Account.Give(uint64(room) + s.held) }()
	s.prepare()

	free, sums := s.newSet(), make([]uint64, s.size(p.Limit))
	for v := range n {
		if v != p.End {
			free.flip(v)
		}
	}
	for v := range n {
		if p.Start != anywhere && v != p.Start || s.firstTwin[v] != v {
			continue
		}
		free.flip(v)
		counts := s.visit(v, free, p.Limit)
		free.flip(v)
		addTimes(sums, counts, s.ways(v, free), s.limbs)
		if job.Progress != nil && p.Start == anywhere {
			job.Progress(float64(v+1) / float64(n))
		}
	}
	return s.byLength(sums), s.recursions, ctx.Err()
}

func (s *searcher) byLength(sums []uint64) []*big.Int {
	all := zeros(s.Limit + 1)
	for i := range len(sums) / s.limbs {
		all[s.Limit-i] = bigOf(sums[len(sums)-(i+1)*s.limbs:][:s.limbs])
	}
	if s.End != anywhere {
		return all
	}
	// With a free end, the path of no edge has been counted, and with two, each other in both directions.
	singles := all[0]
	if s.OnlySum {
		singles = all[s.Limit]
	}
	if s.Start != anywhere {
		singles.Sub(singles, big.NewInt(1))
		return all
	}
	singles.Sub(singles, big.NewInt(int64(len(s.Neighbours))))
	for _, count := range all {
		count.Rsh(count, 1)
	}
	return all
}

// mostLimbs bounds a count by the choices at the vertices that have the most.
func (p Problem) mostLimbs() int {
	var choices []float64
	for _, neighbours := range p.Neighbours {
		choices = append(choices, math.Log2(float64(max(1, len(neighbours)))))
	}
	slices.Sort(choices)
	size := 2*math.Log2(float64(len(choices)+1)) + 1 // for the start and the length
	for _, each := range choices[max(0, len(choices)-p.Limit):] {
		size += each
	}
	return int(size)/64 + 1
}

func (s *searcher) newSet() set { return make(set, s.words) }

// size is the words of the counts of a call with so much length left.
func (s *searcher) size(left int) int {
	if s.OnlySum {
		return s.limbs
	}
	return (left + 1) * s.limbs
}

// after returns the part of some counts that lies so many edges further on.
func (s *searcher) after(counts []uint64, edges int) []uint64 {
	if s.OnlySum {
		return counts
	}
	return counts[edges*s.limbs:]
}

func (s *searcher) prepare() {
	s.ring, s.seen, s.next = s.newSet(), s.newSet(), s.newSet()
	for left := range s.Limit + 1 {
		s.frames, s.rings = append(s.frames, frame{s.newSet(), make([]uint64, s.size(left))}), append(s.rings, s.newSet())
	}
	first := map[string]int{}
	for v, neighbours := range s.Neighbours {
		adjacent := s.newSet()
		for _, next := range neighbours {
			adjacent.flip(next)
		}
		s.adjacent, s.twins, s.firstTwin = append(s.adjacent, adjacent), append(s.twins, nil), append(s.firstTwin, v)
		if v == s.Start || v == s.End {
			continue
		}
		// Twins have the same neighbours, either without themselves or with.
		for range 2 {
			key := string(appendWords(nil, adjacent))
			adjacent.flip(v)
			if twin, known := first[key]; known {
				s.pairTwins(twin, v)
			} else {
				first[key] = v
			}
		}
	}
}

func (s *searcher) pairTwins(first, v int) {
	if s.twins[first] == nil {
		s.twins[first] = s.newSet()
		s.twins[first].flip(first)
	}
	s.twins[first].flip(v)
	s.twins[v], s.firstTwin[v] = s.twins[first], first
}

func appendWords(bytes []byte, words []uint64) []byte {
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint64(bytes, word)
	}
	return bytes
}

// ways is the number of free twins that a move to v stands for. It is 0 unless v is the first of them.
func (s *searcher) ways(v int, free set) uint64 {
	twins := s.twins[v]
	if twins == nil {
		return 1
	}
	for i, word := range twins {
		if common := word & free[i]; common != 0 {
			if 64*i+bits.TrailingZeros64(common) != v {
				return 0
			}
			break
		}
	}
	return twins.countCommon(free)
}

// visit counts the ways to go on from a vertex. The counts are good until the next call with as much left.
func (s *searcher) visit(v int, free set, left int) []uint64 {
	f := &s.frames[left]
	clear(f.counts)
	if s.recursions++; s.recursions%(1<<10) == 0 {
		s.stopped = s.ctx.Err() != nil
	}
	s.countNear(f.counts, v, free, left)
	if left <= 1 || left == 2 && s.End != anywhere || s.stopped {
		return f.counts
	}
	const worthRemembering = 4
	var key string
	if left < worthRemembering {
		copy(f.usable, free)
	} else {
		if !s.findUsable(f.usable, v, free, left) {
			return f.counts
		}
		s.key = appendWords(binary.AppendUvarint(binary.AppendUvarint(s.key[:0], uint64(s.firstTwin[v])), uint64(left)), f.usable)
		if counts, known := s.remembered[string(s.key)]; known {
			return counts
		}
		key = string(s.key)
	}

	clear(f.counts)
	s.countNear(f.counts, v, free, min(left, s.ownEdges()))
	for i, word := range s.adjacent[v] {
		for moves := word & f.usable[i]; moves != 0; moves &= moves - 1 {
			next := 64*i + bits.TrailingZeros64(moves)
			if ways := s.ways(next, f.usable); ways > 0 {
				f.usable.flip(next)
				addTimes(s.after(f.counts, 1), s.visit(next, f.usable, left-1), ways, s.limbs)
				f.usable.flip(next)
			}
		}
	}
	if key != "" {
		s.remember(key, f.counts)
	}
	return f.counts
}

// ownEdges is the length of the one way on that makes no move: stopping here, or stepping to the end.
func (s *searcher) ownEdges() int {
	if s.End == anywhere {
		return 0
	}
	return 1
}

// countNear counts the ways on that make at most one move to a free vertex, and have at most so many edges.
func (s *searcher) countNear(counts []uint64, v int, free set, most int) {
	if s.End == anywhere {
		counts[0] = 1
		if most >= 1 {
			s.after(counts, 1)[0] += s.adjacent[v].countCommon(free)
		}
		return
	}
	if most >= 1 && s.adjacent[v].has(s.End) {
		s.after(counts, 1)[0] = 1
	}
	for i := 0; most >= 2 && i < len(free); i++ {
		s.after(counts, 2)[0] += uint64(bits.OnesCount64(s.adjacent[v][i] & s.adjacent[s.End][i] & free[i]))
	}
}

// findUsable finds the free vertices that a short enough path can pass through, and reports whether there are any.
func (s *searcher) findUsable(usable set, v int, free set, left int) (found bool) {
	// rings[d] has those within d edges of v.
	reach := left - s.ownEdges()
	clear(s.seen)
	depth := 0
	for s.start(v); depth < reach && s.spread(free); depth++ {
		copy(s.rings[depth+1], s.seen)
	}
	if depth == 0 {
		return false
	}
	if s.End == anywhere {
		copy(usable, s.seen)
		return true
	}
	clear(usable)
	clear(s.seen)
	s.start(s.End)
	for back := 1; back < left && s.spread(s.rings[min(left-back, depth)]); back++ {
		found = true
	}
	copy(usable, s.seen)
	return found
}

func (s *searcher) start(v int) {
	clear(s.ring)
	s.ring.flip(v)
}

// spread moves the ring out by one edge, within a set, and reports whether it met anything new.
func (s *searcher) spread(within set) bool {
	next := s.next
	clear(next)
	for v := range s.ring.members {
		for i, word := range s.adjacent[v] {
			next[i] |= word
		}
	}
	var met uint64
	for i, word := range next {
		s.ring[i] = word & within[i] &^ s.seen[i]
		s.seen[i] |= s.ring[i]
		met |= s.ring[i]
	}
	return met != 0
}

// remember forgets everything if the memory is full.
func (s *searcher) remember(key string, counts []uint64) {
	const overhead, slack = 80, 2 // the map's own, and the collector's
	const most = 3 << 30
	size := uint64(slack * (len(key) + 8*len(counts) + overhead))
	if s.held+size > most || s.Account.Take(size) != nil {
		s.Account.Give(s.held)
		s.remembered, s.held = map[string][]uint64{}, 0
		return
	}
	s.remembered[key] = slices.Clone(counts)
	s.held += size
}
