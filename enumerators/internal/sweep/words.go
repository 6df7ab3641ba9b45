package sweep

import "slices"

// A word holds two bits a plug, the first plug highest, so that numeric order is lexicographic.
type word uint64

const (
	opening = 0
	closing = 1
	loose   = 2
)

// maxLoose is the number of ends that a tour has.
const maxLoose = 2

// wordCount is the number of words with so many plugs, of which so many are loose.
func (p *plan) wordCount(plugs, looseEnds int) float64 {
	if p.outer {
		return outerWordCount(plugs, looseEnds)
	}
	if p.reduced && looseEnds == 1 {
		return reducedWordCount(plugs)
	}
	paired := plugs - looseEnds
	if paired < 0 || paired%2 == 1 {
		return 0
	}
	return binomial[plugs][looseEnds] * binomial[paired][paired/2] / float64(paired/2+1)
}

var binomial = func() (table [MaxWidth + 2][MaxWidth + 2]float64) {
	for n := range table {
		table[n][0] = 1
		for k := 1; k <= n; k++ {
			table[n][k] = table[n-1][k-1] + table[n-1][k]
		}
	}
	return table
}()

// allWords lists those words in order.
func (p *plan) allWords(plugs, looseEnds int) []word {
	words := make([]word, 0, int(p.wordCount(plugs, looseEnds)))
	var extend func(prefix word, left, depth, looseLeft int)
	extend = func(prefix word, left, depth, looseLeft int) {
		switch {
		case depth < 0 || looseLeft < 0 || depth+looseLeft > left:
		case left == 0:
			words = append(words, prefix)
		default:
			extend(prefix<<2+opening, left-1, depth+1, looseLeft)
			extend(prefix<<2+closing, left-1, depth-1, looseLeft)
			if p.keepsLooseEndAt(depth) {
				extend(prefix<<2+loose, left-1, depth, looseLeft-1)
			}
		}
	}
	extend(0, plugs, 0, looseEnds)
	return words
}

// keepsLooseEndAt reports whether the plan has words with a loose end within so many pairs of brackets.
func (p *plan) keepsLooseEndAt(depth int) bool {
	if p.outer {
		return depth == 0
	}
	return !p.reduced || !isReplaced(depth)
}

func rank(words []word, w word) uint32 {
	index, _ := slices.BinarySearch(words, w)
	return uint32(index)
}

// A spelling is a word that knows its length, and so can be edited.
type spelling struct {
	word
	plugs int
}

func (s spelling) shift(i int) int { return 2 * (s.plugs - 1 - i) }

func (s spelling) at(i int) word { return s.word >> s.shift(i) & 3 }

func (s spelling) with(i int, symbol word) spelling {
	return spelling{s.word&^(3<<s.shift(i)) | symbol<<s.shift(i), s.plugs}
}

func (s spelling) insert(i int, symbol word) spelling {
	tail := 2 * (s.plugs - i)
	return spelling{(s.word>>tail<<2|symbol)<<tail | s.word&(1<<tail-1), s.plugs + 1}
}

func (s spelling) remove(i int) spelling {
	tail := s.shift(i)
	return spelling{s.word>>(tail+2)<<tail | s.word&(1<<tail-1), s.plugs - 1}
}

// mate returns the other end of the fragment at plug i, or -1 if it is loose.
func (s spelling) mate(i int) int {
	symbol := s.at(i)
	if symbol == loose {
		return -1
	}
	direction := 1 - 2*int(symbol)
	for depth := 1; depth > 0; {
		i += direction
		switch s.at(i) {
		case symbol:
			depth++
		case symbol ^ 1:
			depth--
		}
	}
	return i
}

// joined connects plugs i and i+1. It fails if that would finish a loop or the whole tour.
func (s spelling) joined(i int) (word, bool) {
	a, b := s.mate(i), s.mate(i+1)
	switch {
	case a == i+1 || a < 0 && b < 0:
		return 0, false
	case a < 0 || b < 0:
		s = s.with(max(a, b), loose)
	default:
		s = s.with(min(a, b), opening).with(max(a, b), closing)
	}
	return s.remove(i).remove(i).word, true
}

// stopped ends the tour at plug i. It fails if that would finish the whole tour.
func (s spelling) stopped(i int) (word, bool) {
	other := s.mate(i)
	if other < 0 {
		return 0, false
	}
	return s.with(other, loose).remove(i).word, true
}
