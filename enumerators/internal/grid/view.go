package grid

// A View is a grid cropped to its free cells, then turned or mirrored. It has the same tours.
type View struct {
	Grid
	Source []int // the cell of the original grid for each cell of the view
}

// Box returns the smallest rectangle that holds the free cells. The grid must have one.
func (g Grid) Box() (top, left, rows, cols int) {
	top, left = g.Rows, g.Cols
	bottom, right := 0, 0
	for cell, hole := range g.Hole {
		if !hole {
			row, col := cell/g.Cols, cell%g.Cols
			top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
		}
	}
	return top, left, bottom - top + 1, right - left + 1
}

// Cropped returns the view that is neither turned nor mirrored. The grid must have a free cell.
func (g Grid) Cropped() View {
	top, left, rows, cols := g.Box()
	return g.view(rows, cols, top*g.Cols+left, g.Cols, 1)
}

// Views returns the four or eight views in which the rows are no longer than the columns,
// so that a sweep row by row has the narrowest cut. The grid must have a free cell.
func (g Grid) Views() []View {
	top, left, rows, cols := g.Box()
	bottom, right := top+rows-1, left+cols-1
	var views []View
	for _, corner := range []struct{ cell, down, across int }{
		{top*g.Cols + left, g.Cols, 1},
		{top*g.Cols + right, g.Cols, -1},
		{bottom*g.Cols + left, -g.Cols, 1},
		{bottom*g.Cols + right, -g.Cols, -1},
	} {
		if cols <= rows {
			views = append(views, g.view(rows, cols, corner.cell, corner.down, corner.across))
		}
		if rows <= cols {
			views = append(views, g.view(cols, rows, corner.cell, corner.across, corner.down))
		}
	}
	return views
}

func (g Grid) view(rows, cols, corner, down, across int) View {
	v := View{Grid: Rectangle(rows, cols), Source: make([]int, rows*cols)}
	v.Closed, v.AnyStart = g.Closed, g.AnyStart
	for row := range rows {
		for col := range cols {
			cell, source := row*cols+col, corner+row*down+col*across
			v.Source[cell], v.Hole[cell] = source, g.Hole[source]
			if source == g.Start {
				v.Start = cell
			}
			if source == g.End {
				v.End = cell
			}
		}
	}
	return v
}
