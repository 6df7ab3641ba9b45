// Package known holds published values, each with its source, to check strategies against.
// It holds nothing that only this project computed, and no strategy imports it.
package known

import (
	_ "embed"
	"math/big"
	"strconv"
	"strings"
)

//go:embed oeis.txt
var oeis string

// A Sequence is the terms that an OEIS entry lists.
type Sequence struct {
	ID, Description, Credit string
	First                   int // the index of Terms[0]
	Terms                   []*big.Int
}

// Lookup returns an entry by its number, such as A145157.
func Lookup(id string) (Sequence, bool) {
	_, entry, found := strings.Cut(oeis, "\n\n"+id+" ")
	if !found {
		return Sequence{}, false
	}
	entry, _, _ = strings.Cut(entry, "\n\n")
	lines := strings.SplitN(entry, "\n", 4)
	s := Sequence{ID: id, Description: lines[1], Credit: lines[2]}
	s.First, _ = strconv.Atoi(lines[0])
	for field := range strings.FieldsSeq(lines[3]) {
		s.Terms = append(s.Terms, number(field))
	}
	return s, true
}

func number(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

// BFileSHA256 returns the hash of an entry's published b-file, and the terms in it. That of
// A330979 includes one empty line after the last term.
func BFileSHA256(id string) (hash string, terms int, ok bool) {
	switch id {
	case "A046994":
		return "cd37f550008cd0416204140d7449a0bd2ea3f43ebe75aecc80f2c8b639f000d0", 2985, true
	case "A046995":
		return "c6d941c07ac3b2a92dba39c37c3547cda5b4aea9bd0a174c51863f9b8fbce02a", 500, true
	case "A145156":
		return "06b1ad76075488ae96f8206014ba254bc69e17c18d71d39b8e1d3e23849b5b8b", 500, true
	case "A160240":
		return "0408111b168df34b43a7156300ceb1b45422539a81706e35b63a53a2c5ed760b", 500, true
	case "A000532":
		return "c15829faea7fd04d148419fc753d740bc7f2527e8b306f3baa5518995d45c133", 21, true
	case "A316667":
		return "ac124d2d6761707da7634aba4dcf5071a19dd065a1eedec02adc7c262f545c6b", 2016, true
	case "A330979":
		return "476a1cb2a8eaf9a5c412c6c418abcdeefc93d2e523d9f2aebe044420c6484458", 20000, true
	}
	return "", 0, false
}
