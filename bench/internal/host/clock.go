package host

import (
	"runtime"
	"sync"
	"time"
)

// ClockGHz measures the core's clock by a chain of dependent multiplications, which another
// tenant on the core hardly disturbs.
func ClockGHz() float64 { return chainGHz(multiplyChain, multiplyLatency()*chainLinks) }

// AdditionGHz measures the clock with one-cycle instructions, as a check on ClockGHz.
func AdditionGHz() float64 { return chainGHz(additionChain, chainLinks) }

// multiplyLatency is the cycles of a multiplication: 3 on large x86 cores, and from 2 to 6 on others.
var multiplyLatency = sync.OnceValue(func() int {
	var additions, multiplications float64
	for range 4 {
		additions = max(additions, AdditionGHz())
		multiplications = max(multiplications, chainGHz(multiplyChain, chainLinks))
	}
	// Disturbance slows the additions more, so the ratio can only come out too low.
	return max(1, int(additions/multiplications+0.8))
})

const chainLinks = 8

//go:noinline
func multiplyChain(x, _ uint, rounds int) uint {
	for range rounds {
		x *= x
		x *= x
		x *= x
		x *= x
		x *= x
		x *= x
		x *= x
		x *= x
	}
	return x
}

//go:noinline
func additionChain(x, y uint, rounds int) uint {
	for range rounds {
		x = ((((x + y) ^ y + y) ^ y + y) ^ y + y) ^ y
	}
	return x
}

// CoarseClock reports whether the system's clocks move in steps too large for short samples.
const CoarseClock = runtime.GOOS == "windows"

// chainGHz keeps the fastest of several tries, since an interruption can only add time.
func chainGHz(chain func(x, y uint, rounds int) uint, cyclesPerRound int) float64 {
	cycles, tries := 40_000, 8
	if CoarseClock {
		cycles, tries = 50_000_000, 2
	}
	rounds, best := cycles/cyclesPerRound, time.Hour
	for range tries {
		began := time.Now()
		chain(3, 5, rounds)
		best = min(best, time.Since(began))
	}
	return float64(rounds*cyclesPerRound) / float64(max(1, best.Nanoseconds()))
}
