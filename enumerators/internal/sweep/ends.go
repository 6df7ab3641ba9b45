package sweep

import (
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// A placement puts a free end of the tour on a cell of one colour, which moves a state to another layer.
type placement struct{ from, to, colour int }

const eitherColour = 0

// mostLayers is for a strip with both ends free: none placed, black, white, two black, and one of each.
const mostLayers = 5

// allowEnds adds the layers and the placements for one or two free ends of given colours, in either order.
func (p *plan) allowEnds(colours ...int) {
	for range colours {
		placed := shape{}
		for _, colour := range colours {
			more := shape{placed.looseEnds + 1, placed.balance - colour}
			if !slices.Contains(p.shapes, more) {
				p.shapes = append(p.shapes, more)
			}
			move := placement{slices.Index(p.shapes, placed), slices.Index(p.shapes, more), colour}
			if !slices.Contains(p.placements, move) {
				p.placements = append(p.placements, move)
			}
			placed = more
		}
		slices.Reverse(colours)
	}
	for i := range p.steps {
		isAllowed := slices.Contains(colours, vertexColour(i))
		if isAllowed && p.steps[i].kind == inner {
			p.steps[i].kind = maybeEnd
		}
	}
}

// allowEndsAnywhere is allowEnds for a path that may leave cells empty.
func (p *plan) allowEndsAnywhere(ends int) {
	for placed := range ends {
		p.shapes = append(p.shapes, shape{looseEnds: placed + 1})
		p.placements = append(p.placements, placement{placed, placed + 1, eitherColour})
	}
	for i := range p.steps {
		if ends > 0 && p.steps[i].kind == inner {
			p.steps[i].kind = maybeEnd
		}
	}
}

// freeEndColours returns those of the ends that a balanced grid leaves free.
func freeEndColours(g grid.Grid) []int {
	switch {
	case g.AnyStart && g.Surplus() == 0:
		return []int{1, -1}
	case g.AnyStart:
		return []int{g.Surplus(), g.Surplus()}
	case !g.Closed && g.End == grid.Anywhere:
		return []int{g.EndColour()}
	}
	return nil
}
