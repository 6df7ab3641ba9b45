package tour

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
)

// String returns the cell numbers with spaces between them.
func (t Tour) String() string {
	text := make([]byte, 0, 4*len(t))
	for i, number := range t {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, int64(number), 10)
	}
	return string(text)
}

// Check returns nil if t is a tour of b, and otherwise the first reason why it is not.
// A closed tour may start on any cell.
func (b Board) Check(t Tour) error {
	g, err := b.grid()
	if err != nil {
		return err
	}
	if len(t) == 0 {
		return errors.New("the tour has no cells")
	}
	seen := make([]bool, g.Cells())
	for i, number := range t {
		switch cell := number - 1; {
		case cell < 0 || cell >= g.Cells():
			return fmt.Errorf("there is no cell %d on a %dx%d board", number, b.Rows, b.Cols)
		case g.Hole[cell]:
			return fmt.Errorf("cell %d is a hole", number)
		case seen[cell]:
			return fmt.Errorf("cell %d is visited twice", number)
		case i > 0 && !g.Adjacent(t[i-1]-1, cell):
			return fmt.Errorf("move %d, from cell %d to cell %d, is not one step up, down, left or right", i, t[i-1], number)
		}
		seen[number-1] = true
	}
	switch first, last := t[0]-1, t[len(t)-1]-1; {
	case len(t) < g.Free():
		return fmt.Errorf("it visits %d of the %d cells", len(t), g.Free())
	case g.Closed && (len(t) < 4 || !g.Adjacent(first, last)):
		return fmt.Errorf("it does not close: there is no move left from cell %d back to cell %d", last+1, first+1)
	case !g.Closed && first != g.Start:
		return fmt.Errorf("it starts on cell %d and not on cell %d", first+1, g.Start+1)
	case g.End != grid.Anywhere && last != g.End:
		return fmt.Errorf("it ends on cell %d and not on cell %d", last+1, g.End+1)
	}
	return nil
}
