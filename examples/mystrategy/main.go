// Mystrategy shows a strategy in a module of its own: it gets the whole command line, beside the built-in ones.
//
//	go run . run --board 6x6 --strategy pruned,deadend
package main

import (
	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
)

func main() { cli.Main(bench.Tours(deadEnd{})) }
