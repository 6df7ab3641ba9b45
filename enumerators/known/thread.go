package known

// A Posting is what one poster reported in the sci.math thread "'Greek-key' tours on 3xn chessboards".
// The figures are historical: they come from other machines and other programs.
type Posting struct {
	Poster, Machine string

	Seconds            float64 // for 10x4, roughly
	Recursions         uint64  // for 10x4
	CyclesPerRecursion float64
}

// Thread returns the postings of Thomas Womack and of QSCGZ.
func Thread() (womack, qscgz Posting) {
	return Posting{"Womack", "Pentium II, 350 MHz", 120, 20_329_568, 2070}, Posting{"QSCGZ", "Pentium, 166 MHz", 0.2, 1_078_928, 33}
}
