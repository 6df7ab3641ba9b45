package store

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

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/textfile"
)

// The files of a history's folder.
const (
	HistoryPageName = "history.html"
	historyName     = "history.json"
)

// historyFormat is the version of history.json. Fields may be added within a version, but none changes its meaning.
const historyFormat = 1

// An envelope is the file. Its sum is that of the measurements, written without spaces.
type envelope struct {
	Format       int             `json:"format"`
	SHA256       string          `json:"sha256"`
	Measurements json.RawMessage `json:"measurements"`
}

// OpenHistory returns what a folder holds, which may be nothing yet. It refuses what was measured with other settings.
func OpenHistory(dir string, settings map[string]string) (*record.Measurements, error) {
	s := &record.Measurements{Settings: settings}
	file := filepath.Join(dir, historyName)
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(filepath.Join(dir, HistoryPageName)); err == nil {
			return nil, fmt.Errorf("%s holds %s without its %s, and is left as it is: give another --out", dir, HistoryPageName, historyName)
		}
		return s, os.MkdirAll(dir, 0o777)
	}
	const most = 1 << 30
	text, err := textfile.ReadFile(file, most)
	if err != nil {
		return nil, err
	}
	if s, err = parseHistory(text); err != nil {
		return nil, fmt.Errorf("%s is left as it is: %w", file, err)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(settings)), slices.Sorted(maps.Keys(s.Settings))) {
		if s.Settings[name] != settings[name] {
			return nil, fmt.Errorf("%s was measured with other settings, and is left as it is: %s was %q, and is now %q; give another --out",
				dir, name, s.Settings[name], settings[name])
		}
	}
	return s, nil
}

func parseHistory(text string) (*record.Measurements, error) {
	var e envelope
	switch err := json.Unmarshal([]byte(text), &e); {
	case e.Format > historyFormat:
		return nil, fmt.Errorf("it has format %d, which is newer than the %d that this version reads: upgrade to open it", e.Format, historyFormat)
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or is not a history: %w", err)
	case e.Format < 1:
		return nil, errors.New("it is not a history: it has no format version")
	case sumOf(e.Measurements) != e.SHA256:
		return nil, errors.New("it is damaged: its measurements do not match their sum")
	}
	s := new(record.Measurements)
	return s, json.Unmarshal(e.Measurements, s)
}

func sumOf(measurements json.RawMessage) string {
	compact, _ := json.Marshal(measurements) // it has been parsed, or has just been written
	return fmt.Sprintf("%x", sha256.Sum256(compact))
}

// SaveHistory writes history.json.
func SaveHistory(dir string, s *record.Measurements) error {
	measurements, err := json.Marshal(s)
	if err != nil {
		return err
	}
	text, err := json.Marshal(envelope{historyFormat, sumOf(measurements), measurements})
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dir, historyName), append(text, '\n'))
}
