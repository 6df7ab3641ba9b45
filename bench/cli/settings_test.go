package cli

import (
	"strings"
	"testing"
)

func TestAWholeFile(t *testing.T) {
	s, err := parseSettings("package = './...'\nthreshold = '3%'\ngate = ['sec/op']\nskip = 'Net'\ntest-flags = ['-short']\n" +
		"[[benchmark]]\nmatch = '^Parse/'\nthreshold = '0%'\n")
	if err != nil || s.Package != "./..." || s.Threshold.Fraction != 0.03 || !s.Skip.Regexp.MatchString("Network") || !s.Benchmarks[0].Threshold.Given {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestABadFileGetsItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n\ntolerance = '5%'":               `:3: unknown key "tolerance"`,
		"package = '.'\nthreshold = 'five'":  `:2: "five" is not a percentage`,
		"\nthreshold = 0.05":                 `: "0.05" is not a percentage`,
		"\ngate = 'sec/op'":                  `:2: `,
		"\nskip = '('":                       `:2: error parsing regexp`,
		"package = '.'\n\npackage = './...'": `:3: `,
		"\nprepare = \"make":                 `:2: `,
		"[[benchmark]]\nmatch='a'\nthreshold='1%'\n\n[[benchmark]]": `: [[benchmark]] number 2 needs`,
		"[[benchmark]]\nmatch='a'\nskip=true":                       `:3: unknown key "benchmark.skip"`,
	} {
		if _, err := parseSettings(text); err == nil || !strings.Contains(err.Error(), settingsName+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
