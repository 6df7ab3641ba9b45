package meter

import (
	"runtime"
	"time"
)

// ClockGHz measures the core's clock by a chain of dependent instructions of known latency.
func ClockGHz() float64 {
	// A multiplication takes three cycles on current x86 cores, and a chain of them is disturbed
	// less by a sibling thread than one of additions. Elsewhere only additions have a known latency.
	if runtime.GOARCH == "amd64" {
		return chainGHz(multiplyChain, 3*chainLinks)
	}
	return AdditionGHz()
}

// AdditionGHz measures the clock with one-cycle instructions. On x86 it is a check on ClockGHz.
func AdditionGHz() float64 { return chainGHz(additionChain, chainLinks) }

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

// chainGHz keeps the fastest of three tries, since an interruption can only add time.
func chainGHz(chain func(x, y uint, rounds int) uint, cyclesPerRound int) float64 {
	cycles := 500_000
	if runtime.GOOS == "windows" { // its clock is coarse
		cycles *= 100
	}
	rounds, best := cycles/cyclesPerRound, time.Hour
	for range 3 {
		began := time.Now()
		chain(3, 5, rounds)
		best = min(best, time.Since(began))
	}
	return float64(rounds*cyclesPerRound) / float64(max(1, best.Nanoseconds()))
}
