package cli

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

// settingsName is that of the file in a module's root.
const settingsName = "bench.toml"

// settings are a project's choices for the gate, from bench.toml. What it does not set is empty.
type settings struct {
	Package    string              `toml:"package"`
	Threshold  percent             `toml:"threshold"`
	Gate       []string            `toml:"gate"`
	Skip       pattern             `toml:"skip"`
	Prepare    string              `toml:"prepare"`
	TestFlags  []string            `toml:"test-flags"`
	Copy       []string            `toml:"copy"`
	Benchmarks []benchmarkSettings `toml:"benchmark"`
}

// benchmarkSettings are those of the benchmarks that match.
type benchmarkSettings struct {
	Match     pattern `toml:"match"`
	Threshold percent `toml:"threshold"`
}

// A percent is written as 5%.
type percent struct {
	Fraction float64
	Given    bool
}

// UnmarshalText refuses a bare fraction, since 0.05 could mean 5%.
func (p *percent) UnmarshalText(text []byte) error {
	digits, marked := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	ambiguous := !marked && value > 0 && value < 1
	if err != nil || !(value >= 0 && value < 1e6) || ambiguous {
		return fmt.Errorf("%q is not a percentage: write one such as 5%%", text)
	}
	*p = percent{value / 100, true}
	return nil
}

// A pattern is a regular expression, or nil.
type pattern struct{ Regexp *regexp.Regexp }

// UnmarshalText compiles it.
func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile(string(text))
	return err
}

// findSettings reads the file of the module that holds a folder, or else that of its repository. If there is none, they are empty.
func findSettings(dir string) (settings, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return settings{}, err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, mark := range []string{"go.mod", "go.work", ".git"} {
			if _, err := os.Stat(filepath.Join(dir, mark)); err == nil {
				return loadSettings(filepath.Join(dir, settingsName))
			}
		}
	}
	return settings{}, nil
}

func loadSettings(path string) (settings, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return settings{}, nil
	}
	const most = 1 << 20
	text, err := textfile.ReadFile(path, most)
	if err != nil {
		return settings{}, err
	}
	return parseSettings(text)
}

// parseSettings reads the text of a file. Its errors give the line.
func parseSettings(text string) (settings, error) {
	var s settings
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return s, fmt.Errorf("%s:%d: unknown key %q; the keys are package, threshold, gate, skip, prepare, copy and test-flags, "+
			"and under [[benchmark]] match and threshold", settingsName, line, strings.Join(first.Key(), "."))
	}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return s, fmt.Errorf("%s:%d: %s", settingsName, line, strings.TrimPrefix(located.Error(), "toml: "))
	}
	if err != nil {
		return s, fmt.Errorf("%s: %s", settingsName, strings.TrimPrefix(err.Error(), "toml: "))
	}
	for i, b := range s.Benchmarks {
		if b.Match.Regexp == nil || !b.Threshold.Given {
			return s, fmt.Errorf("%s: [[benchmark]] number %d needs both match and threshold", settingsName, i+1)
		}
	}
	return s, nil
}
