package testing

import "testing/internal/agent"

// A tourbenchWorker is part of each PB.
type tourbenchWorker struct {
	workers *agent.Workers // nil if its calls are not sliced
	batch   int
	// Every call writes to its PB, so whatever shared its cache line would be slow in some processes.
	// This brings it to 256 bytes, which the allocator aligns.
	_ [208]byte
}

// share is called by RunParallel.
func (d *tourbenchDriver) share(b *B, workers int) *agent.Workers {
	if d.measured != b {
		return nil
	}
	return d.slicer.Share(b.N, workers, func() { d.correct(b) })
}

// tourbenchRefill is the slow path of Next, and reports whether there are more calls.
//
//go:noinline
func (pb *PB) tourbenchRefill() bool {
	if pb.workers == nil {
		hasMore := pb.unslicedNext()
		if hasMore {
			pb.cache++ // Next counts this call again
		}
		return hasMore
	}
	pb.batch = pb.workers.Claim(pb.batch)
	pb.cache = uint64(pb.batch)
	if pb.batch == 0 {
		pb.globalN.Store(pb.bN + 1) // by which RunParallel knows that a body ran to the end
	}
	return pb.batch > 0
}

func (pb *PB) tourbenchLeave() {
	if pb.workers != nil {
		pb.workers.Leave(pb.batch)
	}
}
