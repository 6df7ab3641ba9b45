package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

// A SearchTree is that of a strategy on a board. Its JSON is what tree.js reads.
type SearchTree struct {
	Board, Strategy  string   `json:"-"`
	Recursions, Live uint64   `json:"-"`
	ByDepth          []uint64 `json:"-"`

	Rows int `json:"rows"`
	Cols int `json:"cols"`
	// Holes are cells, numbered from 1.
	Holes []int `json:"holes"`
	// Root is a node with its cell, recursions, live, tours and children.
	Root json.RawMessage `json:"root"`
}

// A treeFigure draws one as a flame graph.
type treeFigure struct {
	figure
	Data SearchTree
}

func (treeFigure) template() string { return "tree" }

// Tree shows a search.
func Tree(e SearchTree) Document {
	d := Document{Title: fmt.Sprintf("The search of %s on %s", e.Strategy, e.Board)}
	total := fmt.Sprintf("%s makes %s recursions on %s, and none of them lies on a tour.", e.Strategy, human.Int(e.Recursions), e.Board)
	if e.Live > 0 {
		const sentence = "%s makes %s recursions on %s. %s of them lie on some tour, so that is %s times the least possible."
		total = fmt.Sprintf(sentence, e.Strategy, human.Int(e.Recursions), e.Board, human.Int(e.Live), human.Figure(float64(e.Recursions)/float64(e.Live)))
	}
	const barWidth = 40
	depths := table{Title: "Recursions by the length of the path", Table: human.Table{Header: []string{"cells", "recursions", ""}, Align: "rrl"}}
	for depth, nodes := range e.ByDepth {
		depths.Add(human.Int(depth+1), human.Int(nodes), strings.Repeat("█", int(barWidth*nodes/slices.Max(e.ByDepth))))
	}
	const note = "Each box is a path, named by its last cell, as wide as the recursions that begin so. " +
		"Choose one to see its board and zoom in. The smallest subtrees are left out."
	d.add(verdict{Lines: paragraph{total}}, treeFigure{figure{Note: note}, e}, depths)
	return d
}
