package memory

import (
	"fmt"
	"math"
	"strconv"
)

// Overhead is set aside for the program itself in every budget.
const Overhead = 24 << 20

// A ShortError says that a job needs more memory than it may have.
type ShortError struct {
	Need float64
	Have uint64
}

func (e *ShortError) Error() string {
	return fmt.Sprintf("it needs %s of memory and may use %s", format(e.Need), Format(e.Have))
}

// Budget returns the bytes that a job may use: the least of limit (unless 0), the free memory,
// the room in the control group and the address space.
func Budget(limit uint64) uint64 {
	budget := min(available(), uint64(math.MaxInt))
	if strconv.IntSize == 32 {
		budget = min(budget, 1<<30)
	}
	if limit != 0 {
		budget = min(budget, limit)
	}
	return budget
}

// Check returns a *ShortError unless tables of need bytes fit beside the program.
func Check(need float64, limit uint64) error {
	// Asking the system costs more than a small job does.
	if limit == 0 && need < 16<<20 {
		return nil
	}
	if have := Budget(limit); need+Overhead > float64(have) {
		return &ShortError{need + Overhead, have}
	}
	return nil
}
