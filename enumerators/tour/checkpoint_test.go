package tour_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// storedCheckpoints were each left by a count that was stopped part of the way.
var storedCheckpoints = map[string]tour.Board{"lookahead": size(7, 7), "frontier": size(13, 13), "frontier-map": size(8, 8)}

func unpack(t testing.TB, name string) string {
	t.Helper()
	return unpackFolder(t, "format1/"+name)
}

func unpackFolder(t testing.TB, folder string) string {
	t.Helper()
	dir := t.TempDir()
	files, _ := filepath.Glob("testdata/" + folder + "/*.gz")
	for _, file := range files {
		packed, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(reader)
		if err = errors.Join(err, os.WriteFile(filepath.Join(dir, strings.TrimSuffix(filepath.Base(file), ".gz")), data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestStoredCheckpointsStillResume(t *testing.T) {
	for name, b := range storedCheckpoints {
		var notes []string
		got := count(t, name, b, tour.Options{Checkpoint: unpack(t, name), Threads: 2, Notify: func(note string) { notes = append(notes, note) }})
		want, _ := known.Tours(b)
		wantNote := map[string]string{"lookahead": "recursions are done", "frontier": "a pass is at cell", "frontier-map": "the sweep is at cell"}[name]
		if got.Tours.Cmp(want.Tours) != 0 || !strings.Contains(strings.Join(notes, "\n"), wantNote) {
			t.Errorf("%s: %v tours, want %v; notes %q", name, got.Tours, want.Tours, notes)
		}
		if name == "lookahead" && got.Work != 17_455_903 {
			t.Errorf("resuming lost or repeated recursions: %d", got.Work)
		}
	}
}

func TestTheDenseSweepResumesFromEveryFormat(t *testing.T) {
	for folder, b := range map[string]tour.Board{
		"format1/frontier-ends": tour.NearEnd.Board(14, 14),
		"format2/frontier-ends": tour.NearEnd.Board(15, 15),
		"format3/frontier":      size(14, 14),
	} {
		var notes []string
		got := count(t, "frontier", b, tour.Options{Checkpoint: unpackFolder(t, folder), Notify: func(note string) { notes = append(notes, note) }})
		want, _ := known.Tours(b)
		if got.Tours.Cmp(want.Tours) != 0 || !strings.Contains(strings.Join(notes, "\n"), "a pass is at cell") {
			t.Errorf("%s: %v tours, want %v; notes %q", folder, got.Tours, want.Tours, notes)
		}
	}
}

func TestCheckpointOfAnotherJobIsRefused(t *testing.T) {
	for name, b := range storedCheckpoints {
		b.Closed, b.Cols = true, 6
		_, err := tour.Named(name).Count(t.Context(), b, tour.Options{Checkpoint: unpack(t, name)})
		if err == nil || !strings.Contains(err.Error(), "belongs to another board") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, other := range []string{"frontier", "lookahead"} {
		if _, err := tour.Named(other).Count(t.Context(), size(6, 6), tour.Options{Checkpoint: unpack(t, "frontier-map")}); err == nil {
			t.Errorf("%s took over the folder of another strategy", other)
		}
	}
}

func FuzzCheckpoint(f *testing.F) {
	for which := range uint8(4) {
		f.Add(which, uint32(0), byte(1), false)
		f.Add(which, uint32(97), byte(0x80), false)
		f.Add(which, uint32(130), byte(1), true)
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint32, flip byte, truncate bool) {
		target := [][2]string{{"lookahead", "progress"}, {"frontier", "progress"}, {"frontier", "snapshot"}, {"frontier-map", "snapshot"}}[which%4]
		dir := unpack(t, target[0])
		file := filepath.Join(dir, target[1]+".ckpt")
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		at %= uint32(len(data))
		data[at] ^= max(flip, 1)
		if truncate {
			data = data[:at]
		}
		if err := os.WriteFile(file, data, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err = tour.Named(target[0]).Count(context.Background(), storedCheckpoints[target[0]], tour.Options{Checkpoint: dir})
		if err == nil || !strings.Contains(err.Error(), "damaged") && !strings.Contains(err.Error(), "upgrade") {
			t.Errorf("damage at byte %d of %v gave %v", at, target, err)
		}
	})
}
