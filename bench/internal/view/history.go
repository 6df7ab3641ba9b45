package view

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

// A History is the page of bench history.
type History struct {
	Title, Summary string
	First, Last    string // the commits at the ends
	Moved, Still   []Curve
	Notes          []string
	Machine        human.Table
}

// A Curve is a value after each commit.
type Curve struct {
	Name, Unit, Caption string
	Values              []float64
	Added, Removed      int // the commits at which the line begins and ends; 0 if it reaches the edge
	Format              func(float64) string
	Events              []Event
}

// An Event is a step of a curve, or a mark on it.
type Event struct {
	At                    int
	IsStep                bool
	Commit, Subject, What string
	Lines                 human.Table
}

// Top is the value at the top of the chart. Its bottom is 0, so that heights are in proportion.
func (c Curve) Top() float64 { return slices.Max(c.Values) }

// TopLabel writes it.
func (c Curve) TopLabel() string { return c.Format(c.Top()) }

// X is a commit's place from the left, in percent.
func (c Curve) X(at int) float64 {
	return math.Round(1000*(float64(at)+0.5)/float64(len(c.Values)+1)) / 10
}

// Y is a commit's place from the top, in percent.
func (c Curve) Y(at int) float64 {
	if c.Top() == 0 {
		return 100
	}
	return math.Round(1000*(1-c.Values[at]/c.Top())) / 10
}

// Points are the corners of the line, which is level between commits.
func (c Curve) Points() string {
	left, right := 0.0, 100.0
	if c.Added > 0 {
		left = c.X(c.Added)
	}
	if c.Removed > 0 {
		right = c.X(c.Removed)
	}
	var points strings.Builder
	fmt.Fprintf(&points, "%g,%g", left, c.Y(0))
	for at := 1; at < len(c.Values); at++ {
		if c.Y(at) != c.Y(at-1) {
			fmt.Fprintf(&points, " %g,%g %[1]g,%[3]g", c.X(at), c.Y(at-1), c.Y(at))
		}
	}
	fmt.Fprintf(&points, " %g,%g", right, c.Y(len(c.Values)-1))
	return points.String()
}

// Write writes the page.
func (h History) Write(w io.Writer) error { return templates().ExecuteTemplate(w, "history.html", h) }
