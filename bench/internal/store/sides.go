package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/lazy"
	"github.com/tourbench/tourbench/internal/textfile"
)

// Holds reports whether an argument names stored results: a run folder, a file, or - for standard input.
func Holds(argument string) bool {
	info, err := os.Stat(argument)
	if err != nil || !info.IsDir() {
		return err == nil || argument == "-"
	}
	return resultsIn(argument) != ""
}

// resultsIn returns the file with the results of a folder, if it has one.
func resultsIn(dir string) string {
	for _, name := range []string{JSONName, BenchName} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

var runHeader = lazy.Regexp(`^\s*\{\s*"format"`)

// LoadSet reads stored results of any kind.
func LoadSet(argument string) (*record.Set, error) {
	path := cmp.Or(resultsIn(argument), argument)
	input, _, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	const most = 256 << 20
	text, err := textfile.Read(input, most)
	if err != nil {
		return nil, err
	}
	var set *record.Set
	if strings.HasSuffix(path, JSONName) || runHeader().MatchString(text) {
		run, err := Parse(text)
		if err != nil {
			return nil, err
		}
		set = stats.FiguresOf(run).Series()
	} else {
		set = ReadText(text)
	}
	if len(set.Series) == 0 && set.Crash == "" {
		return nil, errors.New("it holds no benchmark results")
	}
	return set, nil
}
