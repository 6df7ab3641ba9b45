package host

import (
	"math"
	"sync"
	"time"
)

// A Probe is a look, three microseconds long, at whether another tenant is using this core's
// other hardware thread. Each field is the nanoseconds of a fixed piece of work.
//
//	         quiet  shared
//	Adds      840   870 to 1650   the threads compete for the adders
//	Stores    920   1780          the store queue is halved as soon as the other thread runs at all
//	Chain     990   990           each multiplication waits for the last, so it shows the clock
//
// Those figures are from an AMD Zen 4.
type Probe struct{ Adds, Stores, Chain uint16 }

const (
	addRounds      = 600
	addsPerRound   = 17 // with the loop's counter
	storeRounds    = 50
	multiplyRounds = 128
)

var epoch = time.Now()

// Now reads the monotonic clock alone.
func Now() time.Duration { return time.Since(epoch) }

// ClockCost is what lies between two readings of the clock with nothing to time.
var ClockCost = sync.OnceValue(func() time.Duration {
	least := time.Hour
	for range 200 {
		began := Now()
		least = min(least, Now()-began)
	}
	return least
})

// What a probe writes has a fixed address, since its speed depends on where in a page that is.
var (
	probeWords [64]int
	probeRoot  float64 //nolint:unused // the store to it is the work
)

// TakeProbe probes the core. Only one goroutine may do so at once.
func TakeProbe() Probe {
	began := Now()
	independentAdds(3, addRounds) //nolint:staticcheck // only its time is wanted
	added := Now()
	queuedStores(&probeWords, 3, storeRounds)
	stored := Now()
	multiplyChain(3, 0, multiplyRounds) //nolint:staticcheck // likewise
	multiplied := Now()
	nanos := func(d time.Duration) uint16 { return uint16(min(max(d-ClockCost(), 1), math.MaxUint16)) }
	return Probe{nanos(added - began), nanos(stored - added), nanos(multiplied - stored)}
}

// GHz is the clock during the probe.
func (p Probe) GHz() float64 {
	return float64(multiplyRounds*chainLinks*multiplyLatency()) / float64(p.Chain)
}

// Load is least on a quiet core, whatever its clock.
func (p Probe) Load() float64 { return (float64(p.Adds) + float64(p.Stores)) / float64(p.Chain) }

// StoreLoad is the part of the load that the store queue sets.
func (p Probe) StoreLoad() float64 { return float64(p.Stores) / float64(p.Chain) }

// HadTheAdders reports whether the additions ran as they can only with three adders or more.
// It keeps a run that was disturbed from end to end from taking its best moments for quiet.
func (p Probe) HadTheAdders() bool {
	const leastPerCycle = 2.6
	return addRounds*addsPerRound >= leastPerCycle*float64(p.Adds)*p.GHz()
}

//go:noinline
func independentAdds(k uint, rounds int) uint {
	a, b, c, d, e, f, g, h := k+1, k+2, k+3, k+4, k+5, k+6, k+7, k+8
	for range rounds {
		a, b, c, d, e, f, g, h = a+k, b+k, c+k, d+k, e+k, f+k, g+k, h+k
		a, b, c, d, e, f, g, h = a^k, b^k, c^k, d^k, e^k, f^k, g^k, h^k
	}
	return a + b + c + d + e + f + g + h
}

// queuedStores holds stores in the queue behind slow square roots. The longer the queue, the more rounds overlap.
//
//go:noinline
func queuedStores(w *[64]int, x float64, rounds int) {
	for i := range rounds {
		x++
		// The square gives the roots a fresh register. On an old one they would wait for the last round's.
		probeRoot = math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(x * x))))
		w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7] = i, i, i, i, i, i, i, i
		w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15] = i, i, i, i, i, i, i, i
		w[16], w[17], w[18], w[19], w[20], w[21], w[22], w[23] = i, i, i, i, i, i, i, i
		w[24], w[25], w[26], w[27], w[28], w[29], w[30], w[31] = i, i, i, i, i, i, i, i
	}
}

// ProbeInstructions counts the instructions of a probe. It is 0 without hardware counters.
var ProbeInstructions = sync.OnceValue(func() float64 {
	const probes = 100
	m := Open()
	defer m.Close()

	return m.Measure(func() {
		for range probes {
			TakeProbe()
		}
	}).Instructions / probes
})
