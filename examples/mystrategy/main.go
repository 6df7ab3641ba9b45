// Mystrategy shows two strategies in a module of their own: they get the whole command line, beside the built-in ones.
//
//	go run . run --board 6x6 --strategy pruned,deadend
package main

import (
	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
)

func main() { cli.Main(bench.Tours(deadEnd{}), bench.Walks(rings{})) }
