package sweep

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// joinChunk is how many words of a join table are sorted by degree together. Longer runs of one
// degree are predicted better; shorter ones revisit fewer cache lines.
const joinChunk = 1024

// A family holds what all layers with one number of loose ends share.
type family struct {
	offset []int             // by mask: where its block starts in its slab, in counts
	size   []int             // by the number of bits in the mask: the counts in its block
	slab   [2 * MaxWidth]int // by the colour sum plus MaxWidth: the counts in the slab. All three are in words if counts are halved.

	// The tables below are indexed by the plugs in the source word and by the position.

	// join is a series of runs: a degree, a length, and that many entries. An entry is the rank
	// of a word in A, the rank in B of that word with () inserted, and the degree ranks in B of
	// the words that join into it.
	join [][][]uint32
	// begin and stop lead to the next family, as pairs of a source and a target rank. The
	// vertex becomes an end of the tour: begin if it has no edge yet, and stop if it has one.
	begin, stop [][][]uint32
	// same adds a block to another of its size, by the number of bits in the mask. Only a sweep with empty cells has it.
	same [][]uint32
}

// blockPlugs is the length of the words in a block. The vertex is a plug when the parity needs one.
func blockPlugs(maskBits, looseEnds int) int { return maskBits + (maskBits+looseEnds)&1 }

// colourSum is the surplus of black edges in a mask.
func colourSum(mask uint32) int {
	const white = 0xAAAAAAAA
	return bits.OnesCount32(mask^white) - 16
}

// newFamilies builds the tables for up to looseEnds loose ends.
func newFamilies(ctx context.Context, p *plan, threads int) ([]family, error) {
	width, looseEnds := p.width, p.looseEnds
	families := make([]family, looseEnds+1)
	words := make([][]func() []word, looseEnds+1)
	for ends := range words {
		for plugs := range width + 1 {
			words[ends] = append(words[ends], sync.OnceValue(func() []word { return p.allWords(plugs, ends) }))
		}
	}
	var group errgroup.Group
	group.SetLimit(threads)
	build := func(task func()) {
		if width < 12 { // cheaper than starting a goroutine
			task()
			return
		}
		group.Go(func() error {
			if ctx.Err() == nil {
				task()
			}
			return ctx.Err()
		})
	}
	for ends := range families {
		f := &families[ends]
		build(func() { f.place(p, ends) })
		f.join, f.begin, f.stop = make([][][]uint32, width+1), make([][][]uint32, width+1), make([][][]uint32, width+1)
		for plugs := ends & 1; plugs <= width; plugs += 2 {
			f.join[plugs], f.begin[plugs], f.stop[plugs] = make([][]uint32, plugs+1), make([][]uint32, plugs+1), make([][]uint32, plugs+1)
			for at := range plugs + 1 {
				build(func() {
					source := words[ends][plugs]()
					if plugs+2 <= width {
						f.join[plugs][at] = p.joinTable(source, words[ends][plugs+2](), plugs, at)
					}
					if ends < looseEnds && plugs < width {
						f.begin[plugs][at] = p.moveTable(source, words[ends+1][plugs+1](), plugs+1, func(w word) (word, bool) {
							return spelling{w, plugs}.insert(at, loose).word, true
						})
					}
					if ends < looseEnds && at < plugs {
						f.stop[plugs][at] = p.moveTable(source, words[ends+1][plugs-1](), plugs-1, func(w word) (word, bool) {
							return spelling{w, plugs}.stopped(at)
						})
					}
				})
			}
		}
	}
	return families, group.Wait()
}

func (f *family) place(p *plan, looseEnds int) {
	counts := func(maskBits int) int { return int(p.wordCount(blockPlugs(maskBits, looseEnds), looseEnds)) }
	for maskBits := range p.width {
		size := counts(maskBits)
		if p.halved {
			size = (size + 1) / 2
		}
		f.size = append(f.size, size)
	}
	f.offset = make([]int, 1<<(p.width-1))
	for mask := range uint32(len(f.offset)) {
		used, class := bits.OnesCount32(mask), colourSum(mask)
		if p.partial {
			class = (used + looseEnds) & 1 // that of the need
		}
		f.offset[mask] = f.slab[class+MaxWidth]
		f.slab[class+MaxWidth] += f.size[used]
	}
	if p.partial {
		f.identities(counts)
	}
}

func (p *plan) joinTable(short, long []word, plugs, at int) []uint32 {
	// The sources of each short word, as linked lists that end at link 0.
	type link struct{ source, next uint32 }
	head, links := make([]uint32, len(short)), make([]link, 1, len(long)+1)
	degree := make([]uint32, len(short))
	for b := len(long) - 1; b >= 0; b-- {
		joined, ok := spelling{long[b], plugs + 2}.joined(at)
		if !ok {
			continue
		}
		p.eachEquivalent(spelling{joined, plugs}, func(w word) {
			a := rank(short, w)
			links = append(links, link{uint32(b), head[a]})
			head[a] = uint32(len(links) - 1)
			degree[a]++
		})
	}
	table := make([]uint32, 0, 2*len(short)+len(links)+2*(plugs+3)*(len(short)/joinChunk+1))
	for from := 0; from < len(short); from += joinChunk {
		chunk := degree[from:min(from+joinChunk, len(short))]
		for d := range slices.Max(chunk) + 1 {
			run := len(table)
			table = append(table, d, 0)
			for i, degree := range chunk {
				if degree != d {
					continue
				}
				a := from + i
				cupped := spelling{short[a], plugs}.insert(at, closing).insert(at, opening)
				table = append(table, uint32(a), rank(long, cupped.word))
				for l := head[a]; l != 0; l = links[l].next {
					table = append(table, links[l].source)
				}
				table[run+1]++
			}
			if table[run+1] == 0 {
				table = table[:run]
			}
		}
	}
	return table
}

// moveTable leads from the words of source to those of target, which have so many plugs.
func (p *plan) moveTable(source, target []word, plugs int, move func(word) (word, bool)) []uint32 {
	table := make([]uint32, 0, 2*len(source))
	for i, w := range source {
		moved, ok := move(w)
		if !ok {
			continue
		}
		p.eachEquivalent(spelling{moved, plugs}, func(w word) {
			// A word that the target lacks has an end of the border between brackets, and leads to no tour.
			if at, found := slices.BinarySearch(target, w); found {
				table = append(table, uint32(i), uint32(at))
			}
		})
	}
	return table
}

// tableBytes bounds the memory of newFamilies, with the garbage that it leaves.
func (p *plan) tableBytes() float64 {
	width, looseEnds, total := p.width, p.looseEnds, 0.0
	for ends := range looseEnds + 1 {
		total += 8 * float64(uint64(1)<<(width-1))
		for plugs := range width + 1 {
			perWord := 4 * 3.0 // in the join tables to and from this length, and their lists
			if ends < looseEnds {
				perWord += 4 * 4
			}
			if ends < looseEnds && p.reduced { // most of its words lead to several
				perWord += 3 * 4 * 4
			}
			total += p.wordCount(plugs, ends) * (8 + perWord*float64(plugs+1))
		}
	}
	return total
}
