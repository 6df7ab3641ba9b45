package tour_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]string{
		"7x5": "7x5", "7X5": "7x5", "7×5": "7x5", "7*5": "7x5", "7": "7x7", "7 x 5": "7x5",
		"0x5": "at least one row", "-3x4": "at least one row", "axb": "not a board size", "": "not a board size", "3x4x5": "not a board size",
		"99999x99999": "too large", "99999999999999999999x2": "too large",
	} {
		b, err := tour.ParseSize(text)
		if err == nil && b.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, b, err, want)
		}
	}
}

func TestBoardsReadTheSameHoweverSaved(t *testing.T) {
	const plain = ".S..\n.#..\n...E\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(plain)
		return text
	}
	between := func(separator string) string { return strings.Join(strings.Split(plain, ""), separator) }
	for _, text := range []string{
		plain, strings.TrimSpace(plain), strings.ToLower(plain), "\ufeff" + plain, "\n \n" + plain + "\n,,,\n\n",
		strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"), strings.ReplaceAll(plain, "\n", "  \n"),
		between(" "), between("\t"), between(","), between("; "), between("\u00a0"),
		utf16(unicode.LittleEndian, unicode.UseBOM), utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		if b, err := tour.ReadBoard(strings.NewReader(text)); err != nil || b.String() != "3x4 start 1,2 end 3,4 holes 2,2" {
			t.Errorf("%q: got %v, %v", text, b, err)
		}
	}
}

func TestBadBoardsGetALineAndAColumn(t *testing.T) {
	for text, want := range map[string]string{
		"...\n.x.\n":                `line 2, column 2: 'x' is not a cell`,
		"...\n..\n":                 "line 2, column 3: this row has 2 cells",
		"..\n. . .\n":               "line 2, column 5: this row has more than the 2 cells",
		"\n..\n\n..\n":              "line 3, column 1: a blank line inside",
		"S.\n.S\n":                  "line 2, column 2: a second start",
		"E.e\n":                     "line 1, column 3: a second end",
		" \n":                       "there is no board",
		strings.Repeat(".", 17<<20): "larger than the limit of 16 MiB",
	} {
		if _, err := tour.ReadBoard(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseSize(f *testing.F) {
	for _, seed := range []string{"7x7", "7×7", "-3x4", "99999x99999", "4294967296x4294967296"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if b, err := tour.ParseSize(text); err == nil {
			if again, err := tour.ParseSize(b.String()); err != nil || again.String() != b.String() {
				t.Errorf("%q gives %v, which reads back as %v, %v", text, b, again, err)
			}
		}
	})
}

func FuzzReadBoard(f *testing.F) {
	for _, seed := range []string{"S..\n.#.\n..E\n", "#\n", "\xff\xfe.\x00", ". .;\r\n#,s"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, closed bool) {
		b, err := tour.ReadBoard(strings.NewReader(text))
		b.Closed = closed
		if err != nil || b.Validate() != nil || b.Rows*b.Cols > 36 {
			return
		}
		if swept, searched := count(
			t,
			"frontier",
			b,
			tour.Options{},
		), count(
			t,
			"lookahead",
			b,
			tour.Options{},
		); swept.Tours.Cmp(
			searched.Tours,
		) != 0 {
			t.Errorf("%v: frontier gives %v and lookahead %v", b, swept.Tours, searched.Tours)
		}
	})
}
