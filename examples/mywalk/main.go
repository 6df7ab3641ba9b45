// Mywalk is a walk of one's own, in a module of its own: a rook with four of the leaps of a knight, which takes the
// highest twin prime within 12 squares. It gets every measuring command.
//
//	go run . verify
//	go run . run
package main

import (
	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
	"github.com/tourbench/tourbench/enumerators/queen"
)

var twins = queen.Rule{Reach: 12, Own: &queen.Design{
	Name:     "twins",
	Leaps:    []queen.Point{{X: 1, Y: 2}, {X: 2, Y: -1}, {X: -1, Y: -2}, {X: -2, Y: 1}},
	Lines:    []queen.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}},
	IsTarget: func(n int64) bool { return queen.IsPrime(n) && (queen.IsPrime(n-2) || queen.IsPrime(n+2)) },
	Key:      func(_, to queen.Point) int64 { return -to.Number() },
}}

func problem() bench.Any { return bench.OwnWalk("twins", bench.WalkInput{Rule: twins}) }

func main() { cli.Main(problem()) }
