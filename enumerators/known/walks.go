package known

import (
	"fmt"

	"github.com/tourbench/tourbench/enumerators/queen"
)

// A Walk holds the published figures of a walk: for those of [Walks], Scott R. Shannon's of 2020. A zero was not published.
//
// The indices follow the entries' lists of terms. The comments of A336402, A336413, A336446 and
// A336447 give each index one higher, and call the number of terms the number of steps.
type Walk struct {
	ID      string
	Rule    queen.Rule
	Terms   int
	Trapped bool // otherwise the figures are for the first Terms terms
	// IsTerm says that the walk gives one term of its entry, which does not list its squares.
	IsTerm bool

	Last, Largest          int64
	LargestIndex           int
	LongestIndex           int
	LongestFrom, LongestTo int64
	LongestSquared         int64
	GapIndex               int
	GapFrom, Gap           int64
	LowestUnvisited        int64
}

// Walks returns the published walks. A330979 comes twice: for 20,000 terms, then for 10^7.
func Walks() []Walk {
	return []Walk{
		{
			ID: "A336402", Terms: 519, Trapped: true, Last: 1289, Largest: 14843, LargestIndex: 291,
			LongestIndex: 337, LongestFrom: 2879, LongestTo: 3779, LongestSquared: 20 * 20,
			GapIndex: 395, GapFrom: 10667, Gap: 4050, LowestUnvisited: 41,
		},
		{
			ID: "A336413", Rule: queen.Rule{Piece: queen.Rook}, Terms: 350, Trapped: true, Last: 2179, Largest: 30539, LargestIndex: 150,
			LongestIndex: 228, LongestFrom: 2143, LongestTo: 8887, LongestSquared: 24 * 24,
			GapIndex: 228, GapFrom: 2143, Gap: 6744, LowestUnvisited: 11,
		},
		{
			ID: "A336446", Rule: queen.Rule{Pick: queen.Lowest}, Terms: 5880, Trapped: true, Last: 55903, Largest: 79187, LargestIndex: 4942,
			LongestIndex: 3204, LongestFrom: 31397, LongestTo: 31469, LongestSquared: 72 * 72,
			GapIndex: 4941, GapFrom: 49037, Gap: 30150, LowestUnvisited: 45833,
		},
		{
			ID: "A336447", Rule: queen.Rule{Piece: queen.Rook, Pick: queen.Lowest}, Terms: 134, Trapped: true,
			Last: 863, Largest: 3739, LargestIndex: 101,
			LongestIndex: 127, LongestFrom: 2179, LongestTo: 2203, LongestSquared: 24 * 24,
			GapIndex: 100, GapFrom: 1093, Gap: 2646, LowestUnvisited: 11,
		},
		{
			ID: "A330979", Rule: queen.Rule{Piece: queen.Free}, Terms: 20_000, Last: 1449733,
			LongestIndex: 7877, LongestSquared: 674, GapIndex: 18627, Gap: 85126, LowestUnvisited: 727,
		},
		{
			ID: "A330979", Rule: queen.Rule{Piece: queen.Free}, Terms: 10_000_000,
			LongestIndex: 8165267, LongestFrom: 22147771, LongestTo: 8236981, LongestSquared: 955620,
			GapIndex: 8176270, GapFrom: 32960287, Gap: 13976330, LowestUnvisited: 2701871,
		},
	}
}

// Leaps returns the published walks of the knight and the king.
func Leaps() []Walk {
	return []Walk{
		{ID: "A316667", Rule: queen.Rule{Piece: queen.Knight, Target: queen.Any}, Terms: 2016, Trapped: true, Last: 2084},
		{ID: "A330008", Rule: queen.Rule{Piece: queen.Knight, Target: queen.PreferPrime}, Terms: 209, Trapped: true, Last: 147},
		{ID: "A335856", Rule: queen.Rule{Piece: queen.King, Target: queen.PreferPrime}, Terms: 720, Trapped: true, Last: 437},
	}
}

// Blocks returns the walks that A336494 and A336576 describe: those of a king with a reach of 1, 2, and so on.
func Blocks() (walks []Walk) {
	moves, _ := Lookup("A336494")
	lasts, _ := Lookup("A336576")
	for i, count := range moves.Terms {
		rule := queen.Rule{Piece: queen.King, Reach: int64(i + 1)}
		walks = append(walks, Walk{ID: moves.ID, Rule: rule, Terms: int(count.Int64()) + 1, Trapped: true, Last: lasts.Terms[i].Int64(), IsTerm: true})
	}
	return walks
}

// Leapers returns the walks that A323469 counts: those of the (1,n)-leapers, from n = 2.
func Leapers() (walks []Walk) {
	lengths, _ := Lookup("A323469")
	for i, count := range lengths.Terms[1:] {
		rule := queen.Rule{Piece: queen.Piece(fmt.Sprint("1,", i+2)), Target: queen.Any}
		walks = append(walks, Walk{ID: lengths.ID, Rule: rule, Terms: int(count.Int64()), Trapped: true, IsTerm: true})
	}
	return walks
}

// Check returns nil if got has the entry's listed terms and every published figure.
func (w Walk) Check(got queen.Walk) error {
	listed, _ := Lookup(w.ID)
	if w.IsTerm {
		listed.Terms = nil
	}
	for i, term := range listed.Terms[:min(len(listed.Terms), len(got.Terms))] {
		if term.Int64() != got.Terms[i] {
			return fmt.Errorf("a(%d) is %d, want %d", i+1, got.Terms[i], term)
		}
	}
	if len(got.Terms) != w.Terms || got.Trapped != w.Trapped {
		return fmt.Errorf("%d terms (trapped: %t), want %d (trapped: %t)", len(got.Terms), got.Trapped, w.Terms, w.Trapped)
	}
	s := got.Summary()
	for _, figure := range []struct {
		name      string
		got, want int64
	}{
		{"last square", s.Last, w.Last},
		{"largest square", s.Largest, w.Largest},
		{"index of the largest square", int64(s.LargestIndex), int64(w.LargestIndex)},
		{"index of the longest step", int64(s.LongestStep.Index), int64(w.LongestIndex)},
		{"start of the longest step", s.LongestStep.From, w.LongestFrom},
		{"end of the longest step", s.LongestStep.To, w.LongestTo},
		{"square of the longest step", s.LongestStep.SquaredDistance, w.LongestSquared},
		{"index of the largest gap", int64(s.LargestGap.Index), int64(w.GapIndex)},
		{"start of the largest gap", s.LargestGap.From, w.GapFrom},
		{"largest gap", s.LargestGap.Gap(), w.Gap},
		{"lowest unvisited prime", s.LowestUnvisited, w.LowestUnvisited},
	} {
		if figure.want != 0 && figure.got != figure.want {
			return fmt.Errorf("the %s is %d, want %d", figure.name, figure.got, figure.want)
		}
	}
	if w.ID != "A330979" {
		return nil
	}
	records, _ := Lookup("A331027")
	for i, step := range s.RecordSteps {
		if i >= len(records.Terms) || records.Terms[i].Int64() != step.SquaredDistance {
			return fmt.Errorf("record step %d has the square %d, which A331027 does not list there", i+1, step.SquaredDistance)
		}
	}
	return nil
}
