package sweep

import "github.com/tourbench/tourbench/enumerators/internal/grid"

// This file is for paths whose ends are both fixed on the border. Two facts make them cheaper.
//
// An end in the first row can be taken for an edge that comes from above the board. Two such edges
// are one fragment that goes round outside, and the path is then a cycle, with no loose end at all:
//
//	.-------.
//	S o o o E      the first word is ()
//
// A fragment that comes from the border cuts the cells entered in two, so no other can reach over it.
// Its loose end is never between brackets, and the words in which it is are left out:  ()|() stays, and (|) goes.

func hasEndsOnBorder(g grid.Grid) bool {
	isOnBorder := func(cell int) bool {
		row, col := cell/g.Cols, cell%g.Cols
		return row == 0 || col == 0 || row == g.Rows-1 || col == g.Cols-1
	}
	return !g.Closed && !g.AnyStart && g.End != grid.Anywhere && isOnBorder(g.Start) && isOnBorder(g.End)
}

// enterFromAbove turns the ends in the first row into the state that the sweep starts with.
func (p *plan) enterFromAbove() {
	p.outer = true
	first := &p.shapes[0]
	for column := range min(p.width, len(p.steps)) {
		if p.steps[column].kind != terminal {
			continue
		}
		p.steps[column].kind = inner
		first.looseEnds++
		first.balance -= vertexColour(column)
		if column == 0 {
			p.firstNeed = 1
		} else {
			p.firstMask |= 1 << (column - 1)
		}
	}
	if first.looseEnds == maxLoose {
		first.looseEnds, p.closed = 0, true
	}
}

// outerWordCount is wordCount for loose ends that are outside all brackets: a ballot number.
func outerWordCount(plugs, looseEnds int) float64 {
	paired := plugs - looseEnds
	if paired < 0 || paired%2 == 1 {
		return 0
	}
	count := binomial[plugs][paired/2]
	if paired > 0 {
		count -= binomial[plugs][paired/2-1]
	}
	return count
}
