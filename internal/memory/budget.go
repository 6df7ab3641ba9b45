package memory

import (
	"fmt"
	"math"
	"strconv"
)

// Overhead is set aside for the program itself in every budget.
const Overhead = 24 << 20

// smallJob is the size below which asking the system costs more than the job does.
const smallJob = 16 << 20

// A ShortError says that a job needs more memory than it may have.
type ShortError struct {
	Need    float64
	Have    uint64
	Growing bool // Need is only as far as the job got
}

func (e *ShortError) Error() string {
	if e.Growing {
		return fmt.Sprintf("it needs more than the %s of memory that it may use", Format(e.Have))
	}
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
	if limit == 0 && need < smallJob {
		return nil
	}
	if have := Budget(limit); need+Overhead > float64(have) {
		return &ShortError{Need: need + Overhead, Have: have}
	}
	return nil
}
