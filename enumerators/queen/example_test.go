package queen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tourbench/tourbench/enumerators/queen"
)

func Example() {
	walk, err := queen.Fastest().Walk(context.Background(), queen.Rule{}, queen.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(walk.Terms[:8], len(walk.Terms), walk.Trapped)
	line := walk.Lines()[0]
	fmt.Println(line.Direction, "is", line.Reason)
	// Output:
	// [1 2 3 11 29 13 31 59] 519 true
	// east is blocked by a(175) = 1283, 6 squares away
}
