package stats

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A whole round is the truth, but for the luck of its two processes and its link layout. Short rounds are cheap
// enough to average that luck out, but are blind to whatever is rare or comes late. So each is asked what it knows:
//
//	           head  rest
//	whole      +3%   ████████████████████████   in all +12%, and +4% in its typical slice
//	short      +0%
//	short      -1%   The heads of all the rounds say +1%. The whole round lay at least 2 points above that
//	short      +2%   from start to end, which is its luck. So the change is +10%.

// An Observation is one round's ratio of costs, new over old.
type Observation struct {
	Ratio float64
	// IsWhole says that the round made all the calls that go test would.
	IsWhole bool
	// Layout is the link order. The rounds under one share its luck, and so count as one.
	Layout int
	// Head is the ratio in the calls that every round makes. It is 0 if only the round's total is known.
	Head float64
	// Base is the ratio in the typical slice of a whole round that has a Head.
	Base float64
	// RatioError is the standard error of the logarithm of such a round's Ratio, within its two processes.
	RatioError float64
}

func (o Observation) logHead() float64 {
	if o.Head == 0 {
		return math.Log(o.Ratio)
	}
	return math.Log(o.Head)
}

// excess divides a whole round, given the mean of all the heads. Its luck is as much as both its head and its base lie
// from that mean, since luck can also come or go during a round. The excess is the rest: what short rounds cannot see.
func (o Observation) excess(heads float64, isOnlyWhole bool) (excess mean, luck float64) {
	// Neighbouring differences overlap, so the twenty blocks behind RatioError are worth about twelve.
	const freedom = 12
	// No round is exact, which would give it all the weight.
	const leastError = 1e-4

	if o.Head == 0 {
		return mean{0, leastError * leastError, freedom}, math.Log(o.Ratio) - heads
	}
	level := Median([]float64{heads, math.Log(o.Head), math.Log(o.Base)})
	lateLuck := o.lateLuck(level, isOnlyWhole)
	variance := o.RatioError*o.RatioError + lateLuck*lateLuck + leastError*leastError
	return mean{math.Log(o.Ratio) - level, variance, freedom}, level - heads
}

// lateLuck is a standard error for what a whole round shows beyond its level. That may be a late or a rare cost,
// or else luck, which can reach a sixth but seldom does so twice.
func (o Observation) lateLuck(level float64, isOnlyWhole bool) float64 {
	const mostInOne, mostInSeveral = 0.06, 0.025
	late, rare := math.Abs(math.Log(o.Base)-level), math.Abs(math.Log(o.Ratio)-level)
	if !isOnlyWhole {
		return min(late/2, mostInSeveral)
	}
	if standsOut := rare > 2*o.RatioError; standsOut {
		late = max(late, rare)
	}
	return min(late/2, mostInOne)
}

// fewestLayouts can show how much the rounds scatter.
const fewestLayouts = 4

// Paired estimates a ratio from rounds in which both sides ran together. Without a whole round it is that of the heads.
func Paired(rounds []Observation, alpha float64) Estimate {
	return summarise(rounds).estimate(alpha)
}

// A summary is what some rounds say, in logarithms.
type summary struct {
	rounds  []Observation
	layouts int
	// heads is the mean head of all the rounds.
	heads mean
	// excess is what the whole rounds add to that.
	excess mean
	// wholes is the mean of the whole rounds alone, with their luck left in.
	wholes      mean
	wholeRounds int
	// gap is how far all the whole rounds lie to one side of the short ones, and usualGap is the most that luck explains.
	gap, usualGap float64
	hasHeads      bool
}

func summarise(rounds []Observation) summary {
	s := summary{rounds: rounds}
	byLayout := map[int][]float64{}
	var shortHeads []float64
	var wholes []Observation
	for _, o := range rounds {
		byLayout[o.Layout] = append(byLayout[o.Layout], o.logHead())
		s.hasHeads = s.hasHeads || o.Head > 0
		if o.IsWhole {
			wholes = append(wholes, o)
		} else {
			shortHeads = append(shortHeads, o.logHead())
		}
	}
	var heads []float64
	for _, layout := range slices.Sorted(maps.Keys(byLayout)) {
		heads = append(heads, Median(byLayout[layout]))
	}
	s.layouts, s.wholeRounds = len(heads), len(wholes)
	if s.layouts < fewestLayouts {
		return s
	}
	s.heads = trimmedMean(heads)
	if s.wholeRounds > 0 {
		s.addWholes(wholes, shortHeads)
	}
	return s
}

func (s *summary) addWholes(wholes []Observation, shortHeads []float64) {
	var excesses []mean
	var totals, gaps, errors []float64
	for _, o := range wholes {
		excess, luck := o.excess(s.heads.value, len(wholes) == 1)
		excesses = append(excesses, excess)
		totals = append(totals, math.Log(o.Ratio))
		gaps = append(gaps, s.heads.value+luck-Median(shortHeads))
		errors = append(errors, o.RatioError*o.RatioError)
	}
	s.excess = pooled(excesses)

	n, shorts := float64(len(wholes)), float64(len(shortHeads))
	luck := variance(shortHeads)
	ofOne := max(luck+stat.Mean(errors, nil), variance(totals))
	s.wholes = mean{stat.Mean(totals, nil), ofOne / n, max(n-1, min(shorts-1, 4*n))}
	if shorts > 1 {
		const deviations, slack = 3, 0.01
		s.gap = max(0, slices.Min(gaps), -slices.Max(gaps))
		s.usualGap = deviations*math.Sqrt(luck/n+luck/shorts) + slack
	}
}

// shortRoundsMislead is true where a call costs something else in a short round, as when a benchmark sizes its data by b.N.
func (s summary) shortRoundsMislead() bool { return s.gap > s.usualGap }

// wholeRoundsSuffice is true once luck is no likely cause of that. Two rounds may share the same bad luck, but not a large one.
func (s summary) wholeRoundsSuffice() bool {
	const beyondLuck = 0.4
	return s.wholeRounds >= 3 || s.wholeRounds == 2 && s.gap > beyondLuck
}

// LacksWholeRounds reports whether the short rounds disagree with the whole ones, which are too few to stand alone.
func LacksWholeRounds(rounds []Observation) bool {
	s := summarise(rounds)
	return s.shortRoundsMislead() && !s.wholeRoundsSuffice()
}

func (s summary) estimate(alpha float64) Estimate {
	switch {
	case s.layouts < fewestLayouts:
		return fromFewRounds(s.rounds)
	case s.wholeRounds == 0:
		return s.heads.interval(alpha)
	case s.shortRoundsMislead() && s.wholeRoundsSuffice():
		return s.wholes.interval(alpha)
	}
	corrected := s.heads.plus(s.excess).interval(alpha)
	whole := Exactly(math.Exp(s.wholes.value))
	switch {
	case s.shortRoundsMislead():
		return whole.Covering(corrected)
	case !s.hasHeads: // nothing shows which part of the whole rounds was luck
		return corrected.Covering(whole)
	}
	return corrected
}

// worstNoise is the most that another tenant on the core has been seen to slow a call by.
const worstNoise = 2

// fromFewRounds knows nothing of the noise but that.
func fromFewRounds(rounds []Observation) Estimate {
	var ratios, wholes []float64
	for _, o := range rounds {
		ratios = append(ratios, o.Ratio)
		if o.IsWhole {
			wholes = append(wholes, o.Ratio)
		}
	}
	value := GeometricMean(ratios)
	if len(wholes) > 0 {
		value = GeometricMean(wholes)
	}
	if len(ratios) < 2 {
		return Unbounded(value)
	}
	return Estimate{value, slices.Min(ratios) / worstNoise, slices.Max(ratios) * worstNoise}
}

// Count estimates a ratio of counts, such as allocations. It is that of the whole rounds, and has no luck to correct.
// The short rounds only show whether the count varies from process to process.
func Count(rounds []Observation, alpha float64) Estimate {
	var shorts, wholes []float64
	for _, o := range rounds {
		if o.IsWhole {
			wholes = append(wholes, math.Log(o.Ratio))
		} else {
			shorts = append(shorts, math.Log(o.Ratio))
		}
	}
	if len(wholes) == 0 {
		wholes, shorts = shorts, nil
	}
	scattered := shorts
	if len(wholes) >= min(len(shorts), fewestLayouts) {
		scattered = wholes
	}
	const rounding = 1e-6
	count := mean{stat.Mean(wholes, nil), variance(scattered) / float64(len(wholes)), float64(len(scattered) - 1)}
	if count.variance < rounding*rounding {
		return Exactly(math.Exp(count.value))
	}
	return count.interval(alpha)
}

// RatioIn is new over old in one metric. A count below a stray allocation now and then is taken for that much,
// so that the ratio of two counts is always finite.
func RatioIn(m record.Metric, sides [2]record.Sample) float64 {
	before, _ := sides[record.Old].Value(m) // a value that a side lacks is 0
	after, _ := sides[record.New].Value(m)
	least := LeastCount(m)
	return Ratio(max(after, least), max(before, least))
}

// LeastCount is the smallest value of a count that is told from 0. It is 0 for any other metric.
func LeastCount(m record.Metric) float64 {
	return map[record.Role]float64{record.Allocs: 0.05, record.Bytes: 1}[m.Role]
}
