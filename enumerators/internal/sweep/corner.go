package sweep

import "slices"

// This file is for a path with a free end, whose start is the last cell of the sweep.
//
// Whatever finishes such a path comes from a corner, and so its own loose end is never between brackets.
// Of the words with three plugs that leaves ()| and |(). Both finish (|), and each finishes the other, but not itself.
// So a count can be taken from (|) and given to both of them, and no total changes:
//
//	(|)  =  |() + ()|
//
// A fragment put between two plugs changes none of this, so the rule holds for any word whose loose end lies
// within one pair of brackets. There are such rules for two and three pairs. They remove seven words in ten.
// The rule for four pairs has fractions and differences, so from that depth on the words stay.

// replacements has, for each depth of the loose end, what takes the place of it and the brackets round it.
var replacements = [...][]string{
	1: {"|()", "()|"},
	2: {"|()()", "()|()", "()()|"},
	3: {"|()()()", "()|(())", "(())|()", "()()()|"},
}

var symbols = [...]word{'(': opening, ')': closing, '|': loose}

func isReplaced(depth int) bool { return 0 < depth && depth < len(replacements) }

// canBeReduced reports whether the plan has one free end, and meets its other end last.
func (p *plan) canBeReduced() bool {
	const narrowest = 5 // a narrower cut has only one word to lose
	return p.width >= narrowest && len(p.placements) == 1 && p.steps[len(p.steps)-1].kind == terminal
}

// nest returns the plugs of the loose end and of the brackets round it, in order. It is empty if no end is loose.
func (s spelling) nest(plugs []int) []int {
	at := 0
	for ; at < s.plugs && s.at(at) != loose; at++ {
		if s.at(at) == opening {
			plugs = append(plugs, at)
		} else {
			plugs = plugs[:len(plugs)-1]
		}
	}
	if at == s.plugs {
		return nil
	}
	openings := plugs
	plugs = append(plugs, at)
	for _, opened := range slices.Backward(openings) {
		plugs = append(plugs, s.mate(opened))
	}
	return plugs
}

// eachEquivalent visits the words that stand for s in this plan. Mostly that is s itself.
func (p *plan) eachEquivalent(s spelling, visit func(word)) {
	var nest []int
	if p.reduced {
		var room [MaxWidth + 1]int
		nest = s.nest(room[:0])
	}
	depth := len(nest) / 2
	if !isReplaced(depth) {
		visit(s.word)
		return
	}
	for _, replacement := range replacements[depth] {
		for i, plug := range nest {
			s = s.with(plug, symbols[replacement[i]])
		}
		visit(s.word)
	}
}

// reducedWordCount is the number of words with one loose end that are not replaced.
func reducedWordCount(plugs int) (count float64) {
	for depth := 0; 2*depth < plugs; depth++ {
		if !isReplaced(depth) {
			count += outerWordCount(plugs, 2*depth+1) // to each of the brackets round it, the others are outside
		}
	}
	return count
}

// mostSources is the most counts that a join adds into one, plus the most that placing an end does.
func mostSources(families []family) int {
	var joined, placed int
	for _, f := range families {
		for _, table := range slices.Concat(f.join...) {
			for entry := range joinEntries(table) {
				joined = max(joined, len(entry)-2)
			}
		}
		sources := make([]int, 2*slices.Max(families[len(families)-1].size)) // a word may hold two counts
		for _, table := range slices.Concat(slices.Concat(f.begin...), slices.Concat(f.stop...)) {
			clear(sources)
			for pair := range slices.Chunk(table, 2) {
				sources[pair[1]]++
				placed = max(placed, sources[pair[1]])
			}
		}
	}
	return joined + placed
}

// useSymmetry halves the places for the free end, if the board is its own mirror image in the diagonal through the start.
// Each tour then stands for its image too. An end on the diagonal would stand only for itself, so there must be none.
func (p *plan) useSymmetry() {
	side := p.width
	if !p.reduced || len(p.steps) != side*side {
		return
	}
	// Cells are counted from the corner opposite the start. The snake ends on the left if the side is even.
	at := func(down, across int) *step {
		if side%2 == 0 {
			across = side - 1 - across
		}
		return &p.steps[stepOf(down*side+across, side)]
	}
	for down := range side {
		for across := range down + 1 {
			endsOnDiagonal := across == down && at(down, across).kind == maybeEnd
			if endsOnDiagonal || at(down, across).kind != at(across, down).kind {
				return
			}
		}
	}
	p.mirrored = true
	for down := range side {
		for across := range down {
			if image := at(across, down); image.kind == maybeEnd {
				image.kind = inner
			}
		}
	}
}
