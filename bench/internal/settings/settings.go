// Package settings reads bench.toml, which holds a project's choices for the gate.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tourbench/tourbench/internal/textfile"
)

// FileName is that of the file in a module's root.
const FileName = "bench.toml"

// Settings are the contents of the file. What it does not set is empty.
type Settings struct {
	Package    string      `toml:"package"`
	Threshold  Percent     `toml:"threshold"`
	Gate       []string    `toml:"gate"`
	Skip       Pattern     `toml:"skip"`
	Prepare    string      `toml:"prepare"`
	TestFlags  []string    `toml:"test-flags"`
	Benchmarks []Benchmark `toml:"benchmark"`
}

// A Benchmark has the settings of the benchmarks that match.
type Benchmark struct {
	Match     Pattern `toml:"match"`
	Threshold Percent `toml:"threshold"`
}

// A Percent is written as 5%.
type Percent struct {
	Fraction float64
	Given    bool
}

// UnmarshalText refuses a bare fraction, since 0.05 could mean 5%.
func (p *Percent) UnmarshalText(text []byte) error {
	digits, marked := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	ambiguous := !marked && percent > 0 && percent < 1
	if err != nil || !(percent >= 0 && percent < 1e6) || ambiguous {
		return fmt.Errorf("%q is not a percentage: write one such as 5%%", text)
	}
	*p = Percent{percent / 100, true}
	return nil
}

// A Pattern is a regular expression, or nil.
type Pattern struct{ Regexp *regexp.Regexp }

// UnmarshalText compiles it.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile(string(text))
	return err
}

// Find reads the file of the module that holds a folder. If there is none, the settings are empty.
func Find(dir string) (Settings, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Settings{}, err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return load(filepath.Join(dir, FileName))
		}
	}
	return Settings{}, nil
}

func load(path string) (Settings, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil
	}
	const most = 1 << 20
	text, err := textfile.ReadFile(path, most)
	if err != nil {
		return Settings{}, err
	}
	return Parse(text)
}

var benchmarkHeading = regexp.MustCompile(`(?m)^\s*?\[\[\s*benchmark\s*\]\]|^\s*?benchmark\s*=`)

// Parse reads the text of a file. Its errors give the line.
func Parse(text string) (Settings, error) {
	var s Settings
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return s, fmt.Errorf("%s:%d: unknown key %q; the keys are package, threshold, gate, skip, prepare and test-flags, "+
			"and under [[benchmark]] match and threshold", FileName, line, strings.Join(first.Key(), "."))
	}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return s, fmt.Errorf("%s:%d: %s", FileName, line, strings.TrimPrefix(located.Error(), "toml: "))
	}
	if err != nil {
		return s, fmt.Errorf("%s:%d: %s", FileName, firstBadLine(text, err), strings.TrimPrefix(err.Error(), "toml: "))
	}
	headings := benchmarkHeading.FindAllStringIndex(text, -1)
	for i, b := range s.Benchmarks {
		if b.Match.Regexp == nil || !b.Threshold.Given {
			line := 1
			if len(headings) > 0 {
				line += strings.Count(text[:headings[min(i, len(headings)-1)][1]], "\n")
			}
			return s, fmt.Errorf("%s:%d: a [[benchmark]] needs both match and threshold", FileName, line)
		}
	}
	return s, nil
}

// firstBadLine places an error that the decoder does not, as the shortest start of the text that gives it too.
func firstBadLine(text string, whole error) (number int) {
	end := 0
	for line := range strings.Lines(text) {
		number++
		end += len(line)
		if err := toml.Unmarshal([]byte(text[:end]), new(Settings)); err != nil && err.Error() == whole.Error() {
			break
		}
	}
	return number
}
