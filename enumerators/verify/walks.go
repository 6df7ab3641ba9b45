package verify

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
)

const plainWalker = "queen-naive"

// Walks runs the suite on a strategy that walks the spiral. Long includes 10^7 terms of A330979,
// except for queen-naive, whose trial division would take longer than all the rest together.
func Walks(ctx context.Context, s queen.Strategy, effort Effort) Report {
	effort = min(max(effort, Quick), Long)
	report := Report{Strategy: s.Info().Name}
	expect := func(name string, rule queen.Rule, terms int, check func(queen.Walk) error) {
		if !s.Info().IsOffered(rule) {
			return
		}
		report.check(ctx, name, func() error {
			if s.Supports(rule) != nil {
				return errRefused
			}
			got, err := s.Walk(ctx, rule, queen.Options{Terms: terms})
			if err != nil {
				return err
			}
			if err := check(got); err != nil {
				return err
			}
			got.Rule = rule
			return checkEnding(got)
		})
	}
	for _, published := range slices.Concat(known.Walks(), known.Leaps()) {
		if published.Trapped {
			expect(published.ID, published.Rule, 0, published.Check)
		} else if published.Terms <= 20_000 || effort == Long && s.Info().Name != plainWalker {
			expect(fmt.Sprintf("%s to %d terms", published.ID, published.Terms), published.Rule, published.Terms, published.Check)
		}
	}
	mostTerms := [...]int{Quick: 4000, Standard: 30_000, Long: 250_000}[effort]
	for _, published := range slices.Concat(known.Leapers(), known.Blocks()) {
		if published.Terms <= mostTerms {
			expect(published.ID+", "+published.Rule.String(), published.Rule, 0, published.Check)
		}
	}
	spiral := queen.Walk{Terms: make([]int64, 2000)}
	for i := range spiral.Terms {
		spiral.Terms[i] = int64(i + 1)
	}
	expect("any square", queen.Rule{Target: queen.Any}, len(spiral.Terms), func(got queen.Walk) error { return SameWalk(got, spiral) })

	random := rand.New(rand.NewPCG(3, 4))
	var rules []queen.Rule
	for i := range [...]int{32, 160, 1600}[effort] {
		rules = append(rules, drawRule(random, i))
	}
	for i, rule := range rules[:len(rules)/4] {
		rule.Piece = [...]queen.Piece{queen.Knight, queen.King}[i%2]
		rule.Target = [...]queen.Target{queen.Any, queen.PreferPrime, queen.Prime}[i%3]
		rules = append(rules, rule)
	}
	for i, rule := range rules[:len(rules)/4] {
		rules = append(rules, opened(rule, i))
	}
	expectPlain := func(rule queen.Rule, terms int) {
		expect(rule.String(), rule, terms, func(got queen.Walk) error {
			want, err := queen.Named(plainWalker).Walk(ctx, rule, queen.Options{Terms: terms})
			if err != nil {
				return err
			}
			return SameWalk(got, want)
		})
	}
	for _, rule := range rules {
		expectPlain(rule, 400)
	}
	for _, far := range farWalks {
		expectPlain(far.rule, far.terms)
	}
	return report.finish(ctx)
}

// farWalks have long moves, which a walker that looks only so far takes for a trap. Small starts have none.
var farWalks = []struct {
	rule  queen.Rule
	terms int
}{
	{queen.Rule{Start: 1_040_877}, 1700},                                        // its move 1,646 is 70 squares long
	{queen.Rule{Piece: queen.Rook, Start: 1_018_943}, 200},                      // 120 squares
	{queen.Rule{Piece: queen.Bishop, Start: 100_000_000}, 20},                   // from an even square, only the distant 2 is in reach
	{queen.Rule{Pick: queen.Lowest, Start: 1_378_860}, 20},                      // 587 squares
	{queen.Rule{Piece: queen.Rook, Pick: queen.Lowest, Start: 1_588_230}, 20},   // 629 squares
	{queen.Rule{Piece: queen.Bishop, Pick: queen.Lowest, Start: 1_106_679}, 20}, // 535 squares
	{queen.Rule{Start: 5_000_000_000}, 20},                                      // past 32 bits
}

// opened gives a rule a reach, composite targets, or both.
func opened(rule queen.Rule, i int) queen.Rule {
	if rule.Piece == queen.Free && i%8 < 4 {
		rule.Piece = queen.King
	}
	if i%3 > 0 && rule.Piece != queen.Free {
		rule.Reach = int64(2 + i%7)
	}
	if i%3 < 2 {
		rule.Target = queen.Composite
	}
	return rule
}

// drawRule goes through every combination in turn, from starts of all sizes up to a million.
func drawRule(random *rand.Rand, i int) queen.Rule {
	return queen.Rule{
		Piece:  [...]queen.Piece{queen.Queen, queen.Rook, queen.Bishop, queen.Free}[i%4],
		Pick:   [...]queen.Pick{queen.Nearest, queen.Lowest}[i/4%2],
		Target: [...]queen.Target{queen.Prime, queen.Prime, queen.Prime, queen.Any}[i/8%4],
		Start:  1 + random.Int64N(4<<random.IntN(19)),
	}
}

// SameWalk returns nil if the walks have the same terms and the same ending, and otherwise their first difference.
func SameWalk(got, want queen.Walk) error {
	for i, term := range got.Terms[:min(len(got.Terms), len(want.Terms))] {
		if term != want.Terms[i] {
			return fmt.Errorf("a(%d) is %d, want %d", i+1, term, want.Terms[i])
		}
	}
	if len(got.Terms) != len(want.Terms) || got.Trapped != want.Trapped {
		return fmt.Errorf("%d terms (trapped: %t), want %d (trapped: %t)", len(got.Terms), got.Trapped, len(want.Terms), want.Trapped)
	}
	return nil
}
