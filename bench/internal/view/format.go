package view

import (
	"fmt"
	"math"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

func percent(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) }

func short(hash string) string { return fmt.Sprintf("%.7s", hash) }

func figureOrDash(value float64) string {
	if value == 0 {
		return "-"
	}
	return human.Figure(value)
}

// formatCount writes a count for one call, which may be an average.
func formatCount(count float64) string {
	if count >= 100 || math.Abs(count-math.Round(count)) < 0.005 {
		return human.Int(int64(math.Round(count)))
	}
	return human.Figure(count)
}

// formatValue writes a value in a unit.
func formatValue(value float64, unit string) string {
	switch {
	case unit == record.TimeUnit:
		return human.Seconds(value)
	case value == math.Trunc(value) && value >= 0 && value < 1e15:
		return human.Int(int64(value))
	}
	return human.Figure(value)
}

// Change writes a ratio as a change, as in +12.5%.
func Change(ratio float64) string {
	if math.IsInf(ratio, 1) {
		return "+∞"
	}
	return strings.Replace(fmt.Sprintf("%+.1f%%", 100*(ratio-1)), "-0.0", "+0.0", 1)
}

// changeInterval writes the ends of a ratio's interval as changes.
func changeInterval(ratio stats.Estimate) string {
	switch {
	case !ratio.Bounded():
		return "too few samples"
	case ratio.Low == ratio.High:
		return "exact"
	}
	return Change(ratio.Low) + " to " + Change(ratio.High)
}

// ratioInterval writes them as they are.
func ratioInterval(ratio stats.Estimate) string {
	if !ratio.Bounded() {
		return "no interval"
	}
	return human.Figure(ratio.Low) + " to " + human.Figure(ratio.High)
}

// The marks in a table.
const (
	insideNoise = "~" // before a ratio that must not be called a difference
	notProbed   = "†" // before the interval of a time that was not measured on a quiet core
)

// Gain writes a speed-up.
func Gain(g stats.Gain) string {
	if !g.Real {
		return insideNoise + human.Times(g.Value)
	}
	return human.Times(g.Value)
}

// Why splits a gain into the amount of work and the cost of each unit, as in "38.9x fewer, 1.49x dearer".
func Why(g stats.Gain) string {
	either := func(ratio float64, above, below string) string {
		if ratio < 1 {
			return human.Times(1/ratio) + " " + below
		}
		return human.Times(ratio) + " " + above
	}
	switch g.Fewer {
	case 0:
		return ""
	case 1:
		return "same work, " + either(g.Cheaper, "cheaper", "dearer")
	}
	return either(g.Fewer, "fewer", "more") + ", " + either(g.Cheaper, "cheaper", "dearer")
}
