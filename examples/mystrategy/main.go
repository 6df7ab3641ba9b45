// Mystrategy shows a strategy in a module of its own: it runs beside two built-in ones, with no fork.
package main

import (
	"cmp"
	"context"
	"log"
	"os"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/enumerators/tour"
)

func config() bench.Config {
	return bench.Config{
		Suite:      "quick",
		Boards:     []tour.Board{{Rows: 6, Cols: 6}},
		Strategies: []string{"pruned", "lookahead"},
		Counters:   []tour.Strategy{deadEnd{}},
	}
}

func main() {
	results, err := bench.Run(context.Background(), config())
	if err == nil {
		err = cmp.Or(results.WriteTable(os.Stdout), results.Err())
	}
	if err != nil {
		log.Fatal(err)
	}
	log.Println("the report is in", results.Dir())
}
