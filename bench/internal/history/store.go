package history

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/textfile"
)

// The files of a folder.
const (
	PageName  = "history.html"
	storeName = "history.json"
)

// format is the version of history.json. Fields may be added within a version, but none changes its meaning.
const format = 1

// A store is the measurements so far. Without a folder it keeps them only in memory.
type store struct {
	Settings map[string]string `json:"settings"`
	Commits  []Commit          `json:"commits"`
	Ends     Ends              `json:"ends"`

	dir string
}

// An envelope is the file. Its sum is that of the measurements, written without spaces.
type envelope struct {
	Format       int             `json:"format"`
	SHA256       string          `json:"sha256"`
	Measurements json.RawMessage `json:"measurements"`
}

// settingsOf returns the choices that decide what is measured, and what counts as a step. An unset one is left out.
func settingsOf(o gate.Options) map[string]string {
	var rules []string
	for _, rule := range o.Rules {
		rules = append(rules, fmt.Sprintf("%s=%g", rule.Match, rule.Threshold))
	}
	settings := map[string]string{
		"package": o.Package, "bench": o.Bench, "skip": o.Skip, "prepare": o.Prepare,
		"threshold": fmt.Sprintf("%g%%", 100*o.Threshold), "thresholds": strings.Join(rules, " "), "gate": strings.Join(o.Gate, ","),
		"build flags": strings.Join(o.Flags, " "), "test flags": strings.Join(o.Args, " "), "cases": strings.Join(o.RunEnv, " "),
		"cpu": strings.Trim(fmt.Sprint(o.CPUs), "[]"), "all": strings.TrimPrefix(fmt.Sprint(o.All), "false"),
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

func openStore(dir string, settings map[string]string) (*store, error) {
	s := &store{Settings: settings, dir: dir}
	if dir == "" {
		return s, nil
	}
	file := filepath.Join(dir, storeName)
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(filepath.Join(dir, PageName)); err == nil {
			return nil, fmt.Errorf("%s holds %s without its %s, and is left as it is: give another --out", dir, PageName, storeName)
		}
		return s, os.MkdirAll(dir, 0o777)
	}
	const most = 1 << 30
	text, err := textfile.ReadFile(file, most)
	if err != nil {
		return nil, err
	}
	if s, err = parseStore(text); err != nil {
		return nil, fmt.Errorf("%s is left as it is: %w", file, err)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(settings)), slices.Sorted(maps.Keys(s.Settings))) {
		if s.Settings[name] != settings[name] {
			return nil, fmt.Errorf("%s was measured with other settings, and is left as it is: %s was %q, and is now %q; give another --out",
				dir, name, s.Settings[name], settings[name])
		}
	}
	s.dir = dir
	return s, nil
}

func parseStore(text string) (*store, error) {
	var e envelope
	switch err := json.Unmarshal([]byte(text), &e); {
	case e.Format > format:
		return nil, fmt.Errorf("it has format %d, which is newer than the %d that this version reads: upgrade to open it", e.Format, format)
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or is not a history: %w", err)
	case e.Format < 1:
		return nil, errors.New("it is not a history: it has no format version")
	case sumOf(e.Measurements) != e.SHA256:
		return nil, errors.New("it is damaged: its measurements do not match their sum")
	}
	s := new(store)
	return s, json.Unmarshal(e.Measurements, s)
}

func sumOf(measurements json.RawMessage) string {
	compact, _ := json.Marshal(measurements) // it has been parsed, or has just been written
	return fmt.Sprintf("%x", sha256.Sum256(compact))
}

// find returns a commit's measurements against the same base.
func (s *store) find(wanted Commit) (Commit, bool) {
	for _, c := range s.Commits {
		switch {
		case c.Hash != wanted.Hash:
		case c.Base == wanted.Base:
			return c, true
		case wanted.Base == "": // the range starts here now, so all that matters is whether it builds
			wanted.Failure = c.Failure
			return wanted, true
		}
	}
	return wanted, false
}

func (s *store) add(c Commit) error {
	s.Commits = append(s.Commits, c)
	return s.save()
}

func (s *store) save() error {
	if s.dir == "" {
		return nil
	}
	measurements, err := json.Marshal(s)
	if err != nil {
		return err
	}
	text, err := json.Marshal(envelope{format, sumOf(measurements), measurements})
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(s.dir, storeName), append(text, '\n'))
}

func (s *store) writePage(h *History) error {
	if s.dir == "" || len(s.Commits) == 0 {
		return nil
	}
	return atomicfile.Write(filepath.Join(s.dir, PageName), h.page().Write)
}
