package queen

import (
	"fmt"

	"github.com/tourbench/tourbench/internal/memory"
)

// thinBytes is about what a term costs while a walk runs in a line, and so fills each tile or map only thinly.
const thinBytes = 200

// expectedBytes estimates the memory of a walk. It is 0 for the rules that are trapped long before memory matters.
func (s *builtin) expectedBytes(r Rule, terms int) float64 {
	if !r.tendsToGoOn() {
		return 0
	}
	thinTerms := 0.0
	if r.Piece != Free || r.Pick == Nearest && r.Target == Any { // such a walk first runs to the centre
		thinTerms = float64(min(int64(terms), 2*Locate(r.Start).ring()))
	}
	return thinTerms*thinBytes + (float64(terms)-thinTerms)*s.bytesPerTerm
}

// roomEvery is how many terms pass between two looks at the free memory.
const roomEvery = 1 << 18

// checkRoom stops a walk that has outgrown its estimate, while there is still memory to say so.
func (w *walker) checkRoom() error {
	const heapStep = 64 << 20 // the runtime maps memory in blocks of this size
	need := heapStep + roomEvery*thinBytes
	if len(w.Terms)+roomEvery >= cap(w.Terms) && cap(w.Terms) < w.limit {
		need += 8 * min(3*len(w.Terms), w.limit)
	}
	if err := memory.Check(float64(need), 0); err != nil {
		return fmt.Errorf("the walk stopped after %d terms: to go on %w; ask for fewer", len(w.Terms), err)
	}
	return nil
}

// threadsThatFit lowers the threads of a survey until their walks fit in memory together.
func threadsThatFit(r Rule, terms, threads int) int {
	const garbage = 2 // a thread's last board may not have been collected yet
	each := garbage * bitboard.expectedBytes(r, terms)
	for threads > 1 && memory.Check(float64(threads)*each, 0) != nil {
		threads--
	}
	return threads
}
