package sweep

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// The tours of 3x3 that start in the last corner, cell by cell. Each line lists the states after a cell, as
// mask/need/word×count. The mask has a place for each of the two columns without the vertex, and ! for an edge that is used.
//
// After cell 1, "../2/×1" has not used the cell yet, and "../1/|×1" has put the tour's free end on it.
// The last cell completes the states that bring it one loose end and nothing else: 4 from the vertex, and 4 from above.
func Example() {
	g := grid.Rectangle(3, 3)
	g.Start = 8
	plan := planView(g)
	plan.measure()
	families, _ := newFamilies(context.Background(), plan, 1)
	p := &pass{plan: plan, arithmetic: portableArithmetic(nil), families: families, threads: 1}
	_ = p.allocate()
	defer release(p.layers)
	p.seed()
	for ; p.next < len(p.steps)-1; p.next++ {
		p.advance(stage{from: p.next, to: p.next + 1, active: 0b11}, 0)
		for l := range p.layers {
			p.layers[l].enter(vertexColour(p.next))
		}
		fmt.Printf("cell %d: %s\n", p.next/3*3+int(p.steps[p.next].column)+1, strings.Join(statesOf(p), "  "))
	}
	p.read()
	fmt.Println(p.float(p.readings[0]), "tours")
	// Output:
	// cell 1: ../2/×1  ../1/|×1
	// cell 2: !./1/()×1  ../1/|×1  !./2/|×1
	// cell 3: !./1/()×1  !!/2/()×1  ../1/|×1  !./0/|×1  .!/2/|×1  !!/1/()|×1  !!/1/|()×1
	// cell 6: !./1/()×1  ../1/|×1  !./2/|×1  !!/1/()|×1  !!/1/|()×1
	// cell 5: !./1/()×1  !!/2/()×1  ../1/|×1  !./0/|×2  .!/2/|×1  !!/1/()|×1  !!/1/(|)×1  !!/1/|()×2
	// cell 4: !./1/()×1  !!/0/()×1  ../1/|×3  !./2/|×1  .!/0/|×3  !!/1/()|×2  !!/1/(|)×1  !!/1/|()×2
	// cell 7: !./1/()×1  !!/2/()×1  ../1/|×3  !./0/|×1  .!/2/|×3  !!/1/()|×2  !!/1/(|)×1  !!/1/|()×3
	// cell 8: !./1/()×1  !!/0/()×1  ../1/|×4  !./2/|×3  .!/0/|×4  !!/1/()|×5  !!/1/(|)×1  !!/1/|()×3
	// 8 tours
}

func statesOf(p *pass) (states []string) {
	for _, l := range p.layers {
		for mask := range uint32(4) {
			need := vertexColour(p.next) * (l.balance - colourSum(mask))
			if need < 0 || need > 2 {
				continue
			}
			plugs := blockPlugs(bits.OnesCount32(mask), l.looseEnds)
			words := p.allWords(plugs, l.looseEnds)
			for rank, count := range p.block(&l, need, mask) {
				if count != 0 {
					edges := []string{"..", "!.", ".!", "!!"}[mask]
					states = append(states, fmt.Sprintf("%s/%d/%s×%v", edges, need, spell(spelling{words[rank], plugs}), math.Float64frombits(count)))
				}
			}
		}
	}
	return states
}

func spell(s spelling) (text string) {
	for i := range s.plugs {
		text += string("()|"[s.at(i)])
	}
	return text
}
