package recurrence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/recurrence"
)

func TestTermsReadTheSameHoweverSaved(t *testing.T) {
	for _, text := range []string{
		"1 -3 8 1368", "1, -3, 8, 1368, ...", "1,-3,8,1368", "[1; −3; 8; 1368]", "{1, -3,\n8,\n1368}", "1\r\n-3\r\n8\r\n1368\r\n", "1.0\t-3.0\t8.0\t1368.0",
		"\ufeff# A046994\n1 1\n2 -3\n3 8 # note\n\n4 1368\n\n", "Tours of 3 rows\n\nn,a(n)\n1,1\n2,-3\n3,8\n4,1368\n", "\"1\";\"1\"\n\"2\";\"-3\"\n\"3\";\"8\"\n\"4\";\"1368\"",
		"\xff\xfe1\x00 \x00-\x003\x00 \x008\x00 \x001\x003\x006\x008\x00",
	} {
		terms, first, err := recurrence.ReadTerms(strings.NewReader(text))
		if err != nil || first != 1 || fmt.Sprint(terms) != "[1 -3 8 1368]" {
			t.Errorf("%q: %v from %d, %v", text, terms, first, err)
		}
	}
}

func TestDoubtfulTermsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"1 1\n2 3\n4 17\n5 38\n":       "line 3: index 4 does not follow 2",
		"1 1\n2 3\n3 8 9\n4 17\n":      "line 3: a line of a b-file",
		"332, 680, 1,368, 2,768":       `"1,368" may be one number or several`,
		"1 2\n3 1.2E+15":               `line 2, column 3: "1.2E+15" is not a whole number`,
		"terms: 1, 3, 8\n17, 38, 78\n": `line 1, column 1: "terms:"`,
		"n,a\nNaN,1\n2,3\n3,8\n":       `line 2, column 1: "NaN"`,
		"10 100 1.000":                 `"1.000" is not a whole number`,
		"1 3 ... 38 78":                "column 5",
		"# nothing\n":                  "there are no terms",
		strings.Repeat("1 ", 20_001):   "more than 20000 terms",
	} {
		if _, _, err := recurrence.ReadTerms(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzReadTerms(f *testing.F) {
	for _, seed := range []string{"1 1\n2 3\n3 8\n", "1, 1, 2, 3, 5, 8, 13, ...", "n;a\n0;-1\n1;+2.", "1,000 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		terms, first, err := recurrence.ReadTerms(strings.NewReader(text))
		if err != nil || len(terms) < 2 || first > 1<<29 {
			return
		}
		var bfile strings.Builder
		for i, term := range terms {
			fmt.Fprintln(&bfile, first+i, term)
		}
		again, againFirst, err := recurrence.ReadTerms(strings.NewReader(bfile.String()))
		if err != nil || againFirst != first || fmt.Sprint(again) != fmt.Sprint(terms) {
			t.Errorf("%q gives %v, whose b-file gives %v, %v", text, terms, again, err)
		}
		if r, err := recurrence.Find(t.Context(), terms, first); err == nil && (r.Further < 3 || r.Order() > len(r.Initial)) {
			t.Errorf("%q: %v with %d further terms", text, r, r.Further)
		}
	})
}

func TestTermsAsProgramsPrintThem(t *testing.T) {
	for _, name := range []string{"pairs-one-line", "r-output", "oeis-internal", "oeis-stripped", "pari", "mathematica"} {
		terms, first, err := recurrence.ReadTerms(strings.NewReader(testFile(t, name+".txt")))
		if err != nil || first != 1 || !strings.HasPrefix(fmt.Sprint(terms), "[2 5 11 23 47 95 191 383 767") {
			t.Errorf("%s: %v from %d, %v", name, terms, first, err)
		}
	}
	for text, want := range map[string]string{
		"[1]  2  5\n[3] 11 23\n":     "1 [2 5 11 23]",
		"{{0, 2}, {1, 5}, {2, 11}}":  "0 [2 5 11]",
		"%2 = [3, 2; 4, 5; 5, 11]":   "3 [2 5 11]",
		"1 100\n2 200\n3 300\n":      "1 [100 200 300]",
		"1 3 8\n164 332 680\n1368\n": "1 [1 3 8 164 332 680 1368]",
		"%I A000045\n%S A000045 0,1,1,2\n%N A000045 Fibonacci 1 2\n%O A000045 0,4\n": "0 [0 1 1 2]",
	} {
		if terms, first, err := recurrence.ReadTerms(strings.NewReader(text)); err != nil || fmt.Sprint(first, terms) != want {
			t.Errorf("%q: %v from %d, %v; want %s", text, terms, first, err, want)
		}
	}
}

func TestMissingAndGroupedTermsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		testFile(t, "error-cell.csv"):      `line 1, column 1: "#N/A"`,
		testFile(t, "space-thousands.txt"): "line 1, column 1",
		"332\n680\n1\u202f368\n2\u202f768": `line 3: "1 368" may be one number`,
		"2\n#DIV/0!\n11\n":                 "line 2",
		"NaN\n5\n11\n":                     "line 1",
		"2,5,,23,47":                       "a cell is empty",
		"1 2 3 4 5\n2 5 11 23 47":          "line 1 may be the indices",
		"[1] 2 5\n[4] 23 47":               "line 2, the index [4]",
	} {
		if terms, _, err := recurrence.ReadTerms(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, %v; want %s", text, terms, err, want)
		}
	}
}

func TestGrowthBeyondFloat64(t *testing.T) {
	terms, first, _ := recurrence.ReadTerms(strings.NewReader(testFile(t, "huge-growth.txt")))
	r, err := recurrence.Find(t.Context(), terms, first)
	if err != nil {
		t.Fatal(err)
	}
	if rate, err := r.Rate(t.Context()); err != nil || rate.Text('g', 12) != "1e+400" {
		t.Errorf("the rate is %v, %v", rate, err)
	}
}

func testFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
