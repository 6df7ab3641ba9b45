package graphsweep

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/cost"
)

// MaxWidth is the largest frontier whose states fit two words.
const MaxWidth = 24

// An Order is the vertices as a sweep takes them.
type Order struct {
	Vertices []int
	Width    int     // the largest frontier
	Cost     float64 // a rough guess at the updates
}

// A survey follows the frontier of an order, and guesses at the size of its layers.
type survey struct {
	Problem
	taken  []bool
	behind []int // for each vertex, its neighbours that are taken
	width  int
	size   float64 // of the layer
	// choices says how many things a vertex of the frontier can be, by its edges behind and ahead, each up to 3.
	choices [4][4]float64
}

func newSurvey(p Problem) *survey {
	s := &survey{Problem: p, taken: make([]bool, len(p.Neighbours)), behind: make([]int, len(p.Neighbours))}
	const asAnEnd = 1.9 // more than 1, for its choice of mates
	likelihood := [4]float64{0, 0, 0.7, 1}
	s.choices[0] = [4]float64{1, 1, 1, 1}
	for behind := 1; behind < 4; behind++ {
		for ahead := range 4 {
			choices := likelihood[behind] + likelihood[ahead] + asAnEnd*float64(min(ahead, 1))
			if p.Partial {
				choices = likelihood[behind] + 1 + asAnEnd*float64(min(ahead, 1))
			}
			s.choices[behind][ahead] = max(choices, 1)
		}
	}
	return s
}

func (s *survey) reset() {
	clear(s.taken)
	clear(s.behind)
	s.width, s.size = 0, 1
}

func (s *survey) weight(v, behind int) float64 {
	return s.choices[min(behind, 3)][min(len(s.Neighbours[v])-behind, 3)]
}

// growth is the factor by which taking v would change the layer's size.
func (s *survey) growth(v int) float64 {
	after, before := 1.0, s.weight(v, s.behind[v])
	for _, next := range s.Neighbours[v] {
		if !s.taken[next] {
			after, before = after*s.weight(next, s.behind[next]+1), before*s.weight(next, s.behind[next])
		}
	}
	return after / before
}

func (s *survey) take(v int) {
	s.size = min(s.size*s.growth(v), 1e200)
	s.taken[v] = true
	s.width -= min(s.behind[v], 1)
	for _, next := range s.Neighbours[v] {
		if !s.taken[next] && s.behind[next] == 0 {
			s.width++
		}
		s.behind[next]++
	}
}

func (s *survey) measure(vertices []int) Order {
	const terminalFactor = 3 // a loose end multiplies the states
	s.reset()
	o, factor := Order{Vertices: vertices}, 1.0
	for _, v := range vertices {
		ahead := float64(len(s.Neighbours[v]) - s.behind[v])
		successors := 1 + ahead*ahead/float64(4+4*min(s.behind[v], 2))
		o.Cost += factor * s.size * successors
		s.take(v)
		if s.isTerminal(v) {
			factor *= terminalFactor
		}
		o.Width = max(o.Width, s.width)
	}
	return o
}

func compareOrders(a, b Order) int {
	return cmp.Or(cmp.Compare(max(a.Width, MaxWidth), max(b.Width, MaxWidth)), cmp.Compare(a.Cost, b.Cost))
}

// greedy starts at a vertex, and always takes the one of the frontier that adds least. It gives up on a hopeless width.
func (s *survey) greedy(first int) []int {
	s.reset()
	order, frontier := make([]int, 0, len(s.taken)), []int{first}
	for unreached := 0; len(order) < len(s.taken) && len(frontier) <= 2*MaxWidth; {
		for ; len(frontier) == 0; unreached++ {
			if !s.taken[unreached] {
				frontier = append(frontier, unreached)
			}
		}
		best, least := 0, math.Inf(1)
		for i, v := range frontier {
			if ahead := len(s.Neighbours[v]) - s.behind[v]; ahead > hubDegree {
				continue
			}
			if growth := s.growth(v); growth < least-1e-9 {
				best, least = i, growth
			}
		}
		v := frontier[best]
		order, frontier = append(order, v), slices.Delete(frontier, best, best+1)
		s.take(v)
		for _, next := range s.Neighbours[v] {
			if !s.taken[next] && s.behind[next] == 1 {
				frontier = append(frontier, next)
			}
		}
	}
	return order
}

// layered lists the vertices by their distance from one. It returns only those that it reaches.
func (s *survey) layered(first int) []int {
	s.reset()
	order := []int{first}
	s.taken[first] = true
	for i := 0; i < len(order); i++ {
		for _, next := range s.Neighbours[order[i]] {
			if !s.taken[next] {
				s.taken[next], order = true, append(order, next)
			}
		}
	}
	return order
}

// depthFirst lists each vertex after those below it in a depth-first tree, the largest branch first, and the hubs
// last of all. The frontier of a tree is then no wider than the logarithm of its size.
func (s *survey) depthFirst() (order []int) {
	s.reset()
	var hubs []int
	for v, neighbours := range s.Neighbours {
		if len(neighbours) > hubDegree && len(hubs) < MaxWidth/2 {
			hubs, s.taken[v] = append(hubs, v), true
		}
	}
	sizes, children := make([]int, len(s.taken)), make([][]int, len(s.taken))
	var grow, list func(v int)
	grow = func(v int) {
		s.taken[v], sizes[v] = true, 1
		for _, next := range s.Neighbours[v] {
			if !s.taken[next] {
				grow(next)
				sizes[v], children[v] = sizes[v]+sizes[next], append(children[v], next)
			}
		}
	}
	list = func(v int) {
		slices.SortStableFunc(children[v], func(a, b int) int { return sizes[b] - sizes[a] })
		for _, child := range children[v] {
			list(child)
		}
		order = append(order, v)
	}
	for v := range s.taken {
		if !s.taken[v] {
			grow(v)
			list(v)
		}
	}
	return append(order, hubs...)
}

// anneal moves one vertex at a time, and early on accepts some moves for the worse.
func (s *survey) anneal(ctx context.Context, best Order, moves int) Order {
	const reach, warmest = 24, 0.03
	random := rand.New(rand.NewPCG(1, 1))
	current, trial := s.measure(slices.Clone(best.Vertices)), make([]int, len(best.Vertices))
	for move := 0; move < moves && ctx.Err() == nil; move++ {
		from := random.IntN(len(trial))
		to := min(max(from+random.IntN(2*reach+1)-reach, 0), len(trial)-1)
		copy(trial, current.Vertices)
		trial = slices.Insert(slices.Delete(trial, from, from+1), to, current.Vertices[from])
		lenient := current
		lenient.Cost *= 1 + warmest*(1-float64(move)/float64(moves))*random.ExpFloat64()
		if moved := s.measure(trial); compareOrders(moved, lenient) < 0 {
			current, trial = moved, current.Vertices
		}
		if compareOrders(current, best) < 0 {
			best = Order{slices.Clone(current.Vertices), current.Width, current.Cost}
		}
	}
	return best
}

// FindOrder searches for a cheap order, for a time in proportion to the sweep's. It tries the hints too.
func FindOrder(ctx context.Context, p Problem, hints ...[]int) Order {
	s, n, size := newSurvey(p), len(p.Neighbours), 0
	numbered := make([]int, n)
	for v, neighbours := range p.Neighbours {
		numbered[v], size = v, size+1+len(neighbours)
	}
	best := s.measure(numbered)
	try := func(vertices []int) {
		backwards := slices.Clone(vertices)
		slices.Reverse(backwards)
		if len(vertices) == n {
			best = slices.MinFunc([]Order{best, s.measure(vertices), s.measure(backwards)}, compareOrders)
		}
	}
	for _, hint := range append(hints, numbered) {
		try(hint)
	}
	// affordable is how many orders can be measured in a small share of the sweep's time, and in well under a second.
	affordable := func() int { return int(min(best.Cost/80, 3e7) / float64(size)) }
	const greedyCost = 12 // in orders measured
	for tries, far := 0, 0; tries < min(n, 2+affordable()/greedyCost/2); tries++ {
		layers := s.layered(far)
		try(layers)
		try(s.greedy(far))
		far = layers[len(layers)-1]
		if tries > 1 {
			far = tries * 7919 % n
		}
	}
	// A seed's samples depend on the order, so this one is taken only where the others fail.
	const farCheaper = 1e3
	if deep := s.measure(s.depthFirst()); compareOrders(deep, best) < 0 && (best.Width > MaxWidth || farCheaper*deep.Cost < best.Cost) {
		best = deep
	}
	return s.anneal(ctx, best, affordable())
}

// Time is the Cost in the unit by which strategies are chosen.
func (o Order) Time() cost.Cost {
	const denseUpdatesEach = 2 // for one of the updates that an order guesses at
	return cost.Cost(denseUpdatesEach * o.Cost)
}
