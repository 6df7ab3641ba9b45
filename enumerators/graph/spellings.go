package graph

import (
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// checkSpellings doubts two names that people would take for one: 2 and 2.0, Rome and rome, or (0,1) and (0, 1).
func checkSpellings(names []string) error {
	spellings := make(map[string]string, len(names))
	for _, name := range names {
		meaning := meaningOf(name)
		if other, isTaken := spellings[meaning]; isTaken {
			const settle = "spell them alike, or tell them apart, or write the graph as DOT, whose names are taken as they are"
			return fmt.Errorf("%q and %q may be one vertex or two: %s", other, name, settle)
		}
		spellings[meaning] = name
	}
	return nil
}

func meaningOf(name string) string {
	if !utf8.ValidString(name) { // its encoding is not known, so only its bytes count
		return name
	}
	name = norm.NFKC.String(name)
	if isNumber(name) {
		if value, isDecimal := new(big.Rat).SetString(name); isDecimal {
			return value.RatString()
		}
	}
	if isLetter := utf8.RuneCountInString(name) == 1; isLetter { // a and A are often meant to differ
		return name
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, ", ", ","), "  ", " ")
	return strings.ToLower(strings.TrimSuffix(name, "."))
}
