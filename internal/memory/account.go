package memory

import "sync"

// An Account keeps a job that grows as it goes within its budget. It is safe for concurrent use.
type Account struct {
	Limit uint64 // on top of the machine's; none if 0

	mu           sync.Mutex
	used, budget uint64
}

// Take records more bytes in use, unless they would pass the budget. It then returns a *ShortError.
func (a *Account) Take(bytes uint64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	need := a.used + bytes
	if a.Limit != 0 || need >= smallJob {
		if a.budget == 0 {
			a.budget = Budget(a.Limit)
		}
		if need+Overhead > a.budget {
			return &ShortError{Need: float64(need + Overhead), Have: a.budget, Growing: true}
		}
	}
	a.used = need
	return nil
}

// Give records that bytes are no longer in use.
func (a *Account) Give(bytes uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.used -= bytes
}

// Words is the function Words, on this account.
func (a *Account) Words(n int) ([]uint64, error) {
	if err := a.Take(8 * uint64(n)); err != nil {
		return nil, err
	}
	return Words(n)
}

// Free releases a slice that Words returned.
func (a *Account) Free(words []uint64) {
	a.Give(8 * uint64(len(words)))
	Free(words)
}
