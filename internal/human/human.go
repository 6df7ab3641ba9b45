// Package human writes numbers, times and tables for people to read.
package human

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Commas groups the digits of a whole number in threes.
func Commas(digits string) string {
	var grouped strings.Builder
	for i, digit := range digits {
		if i > 0 && (len(digits)-i)%3 == 0 {
			grouped.WriteByte(',')
		}
		grouped.WriteRune(digit)
	}
	return grouped.String()
}

// Int is Commas for a machine integer that is not negative.
func Int[T int | int64 | uint64](n T) string { return Commas(strconv.FormatUint(uint64(n), 10)) }

// Figure rounds a positive value to three significant figures.
func Figure(value float64) string {
	if value <= 0 || value >= 1e15 || math.IsNaN(value) {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)
	if value >= 100 {
		return Int(uint64(value))
	}
	return strconv.FormatFloat(value, 'f', 2-int(math.Floor(math.Log10(value)+1e-9)), 64)
}

// Times writes a ratio, as in 3.25x, and a tiny one as a fraction, as in 1/4,500x.
func Times(ratio float64) string {
	if ratio > 0 && ratio < 0.01 {
		return "1/" + Figure(1/ratio) + "x"
	}
	return Figure(ratio) + "x"
}

// Seconds writes a measured time to three figures.
func Seconds(seconds float64) string {
	switch {
	case seconds >= 0.9995:
		return Figure(seconds) + " s"
	case seconds >= 0.9995e-3:
		return Figure(seconds*1e3) + " ms"
	case seconds >= 0.9995e-6:
		return Figure(seconds*1e6) + " µs"
	}
	return Figure(seconds*1e9) + " ns"
}

// Roughly writes an estimated time, of any length.
func Roughly(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 86400, 31_557_600
	switch {
	case seconds < 100:
		return fmt.Sprintf("%.0f s", max(1, seconds))
	case seconds < 100*minute:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f hours", seconds/hour)
	case seconds < 2*year:
		return fmt.Sprintf("%.0f days", seconds/day)
	case seconds < 100*year:
		return fmt.Sprintf("%.0f years", seconds/year)
	}
	return Figure(seconds/year) + " years"
}

// Plural writes a number with its noun, as in "1 round" and "6 rounds".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Int(n) + " " + noun
}

// Printable replaces the characters that would act on a terminal or break a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// Line cuts a text of any length down to one short line, for a message.
func Line(text string) string {
	const longest = 200
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest*3/4]) + " ... " + string(runes[len(runes)-longest/4:])
	}
	return string(runes)
}

// List joins names as in "a, b and c".
func List(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Some is List for any number of names, of which it shows the first few.
func Some(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprint(len(names)-most, " more"))
	}
	return List(names)
}
