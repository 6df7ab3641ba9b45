package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A trace is one move of a walk.
type trace struct {
	Index      int          `json:"index"`
	From       int64        `json:"from"`
	Lines      []queen.Line `json:"lines"`
	Candidates []int64      `json:"candidates"`
	// Winner is 0 if the piece is trapped.
	Winner int64  `json:"winner,omitempty"`
	Why    string `json:"why"`
}

func printTrace(ctx context.Context, s queen.Strategy, rule queen.Rule, index int, format string) error {
	if rule.Piece == queen.Free || format != "text" && format != "json" {
		return errors.New("--trace prints text or JSON, for a piece that has lines or leaps")
	}
	w, err := s.Walk(ctx, rule, prepareWalk("walking", index+1))
	if err != nil {
		return err
	}
	if index > len(w.Terms) {
		return fmt.Errorf("there is no a(%d): the walk is trapped after %d terms", index, len(w.Terms))
	}
	t := trace{Index: index, From: w.Terms[index-1], Candidates: []int64{}, Why: "There is no candidate, so the piece is trapped."}
	t.Lines = queen.Walk{Rule: w.Rule, Terms: w.Terms[:index]}.Lines()
	var lines human.Table
	for _, line := range t.Lines {
		lines.Add(line.Direction, line.Reason)
		if line.Candidate != 0 {
			t.Candidates = append(t.Candidates, line.Candidate)
		}
	}
	if index < len(w.Terms) {
		t.Winner = w.Terms[index]
		t.Why = fmt.Sprintf("a(%d) = %d, as %s.", index+1, t.Winner, t.reason(w.Rule))
	}
	if format == "json" {
		return console.PrintJSON(t)
	}
	console.Print(fmt.Sprintf("From a(%d) = %d:\n%s%s\n", index, t.From, lines.Text("  "), t.Why))
	return nil
}

func (t trace) reason(rule queen.Rule) string {
	squaredDistance := func(number int64) int64 {
		from, to := queen.Locate(t.From), queen.Locate(number)
		return (to.X-from.X)*(to.X-from.X) + (to.Y-from.Y)*(to.Y-from.Y)
	}
	winning := squaredDistance(t.Winner)
	isAsNear := func(n int64) bool { return n != t.Winner && squaredDistance(n) == winning }
	isTied := slices.ContainsFunc(t.Candidates, isAsNear)
	among := ""
	if rule.Target == queen.PreferPrime {
		among = ", with the primes first"
	}
	switch {
	case len(t.Candidates) == 1:
		return "it is the only candidate"
	case rule.Pick == queen.Lowest:
		return "it is the lowest candidate" + among
	case isTied:
		return fmt.Sprintf("it is the lowest of the nearest candidates%s, at a squared distance of %d", among, winning)
	}
	return fmt.Sprintf("it is the nearest candidate%s, at a squared distance of %d", among, winning)
}
