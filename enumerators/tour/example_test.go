package tour_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func Example() {
	board := tour.Board{Rows: 10, Cols: 4}
	for _, name := range []string{"pruned", "frontier"} {
		strategy := tour.Named(name)
		result, err := strategy.Count(context.Background(), board, tour.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v tours in %d %ss\n", result.Tours, result.Work, strategy.Info().Tree.Unit())
	}
	// Output:
	// 28249 tours in 1078928 recursions
	// 28249 tours in 819 updates
}

func ExampleAll() {
	for each, err := range tour.All(context.Background(), tour.Board{Rows: 2, Cols: 3}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(each)
	}
	// Output:
	// 1 2 3 6 5 4
	// 1 4 5 2 3 6
	// 1 4 5 6 3 2
}

func ExampleBoard_Check() {
	board := tour.Board{Rows: 3, Cols: 3}
	fmt.Println(board.Check(tour.Tour{1, 2, 5, 4, 7, 8, 9, 6, 3}))
	fmt.Println(board.Check(tour.Tour{1, 2, 4, 5, 7, 8, 9, 6, 3}))
	// Output:
	// <nil>
	// move 2, from cell 2 to cell 4, is not one step up, down, left or right
}
