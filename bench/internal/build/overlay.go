package build

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// An edit replaces text that occurs once in the toolchain's benchmark.go. No edit adds a line, so stack traces stay true.
type edit struct{ from, to string }

var edits = []edit{
	// The place at which a sliced loop takes its slow path.
	after("\tbenchFunc        func(b *B)", "; TourbenchStop int"),

	// The agent's timer follows the benchmark's own.
	before("b.start = highPrecisionTimeNow()\n\t\tb.timerOn = true", "tourbench.startTimer(b); "),
	after("b.duration += highPrecisionTimeSince(b.start)", "; tourbench.stopTimer(b)"),
	after("func (b *B) ResetTimer() {",
		"wasOn := b.timerOn;",
		"b.StopTimer();",
		"tourbench.resetTimer(b, wasOn);",
		"if wasOn { defer b.StartTimer() };"),

	// The harness chooses the number of calls, for b.N and for b.Loop.
	after("func (b *B) launch() {", "if tourbench.drives(b) { tourbench.launch(b); return };"),
	after("func (b *B) stopOrScaleBLoop() bool {", "if tourbench.drives(b) { return tourbench.loop(b) };"),

	// The workers of RunParallel get their calls from the agent. Next stays small enough to be inlined.
	after("type PB struct {", "tourbenchWorker;"),
	after("numProcs := b.parallelism * runtime.GOMAXPROCS(0)", "; workers := tourbench.share(b, numProcs)"),
	before("body(pb)", "pb.workers = workers; defer pb.tourbenchLeave(); "),
	after("func (pb *PB) Next() bool {",
		"if pb.cache == 0 && !pb.tourbenchRefill() { return false };",
		"pb.cache--;",
		"return true };",
		"func (pb *PB) unslicedNext() bool {"),

	// It is told of each benchmark, and may leave it out.
	around("if sub.run1() {\n\t\tsub.run()\n\t}", "if tourbench.enter(sub) { ", "; tourbench.exit(sub) }"),
}

func around(text, first, last string) edit { return edit{text, first + text + last} }

func before(text, code string) edit { return around(text, code, "") }

func after(text string, code ...string) edit { return around(text, "", " "+strings.Join(code, " ")) }

// agentFiles returns the files that package testing needs, by their paths within it, given its own benchmark.go.
func agentFiles(benchmark string) (map[string]string, error) {
	for _, e := range edits {
		if strings.Count(benchmark, e.from) != 1 {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(e.from), "\n")
			return nil, fmt.Errorf("its benchmark.go does not have %q once", firstLine)
		}
		benchmark = strings.Replace(benchmark, e.from, e.to, 1)
	}
	files := map[string]string{"benchmark.go": benchmark}
	err := fs.WalkDir(agent.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		place, isForTesting := strings.CutPrefix(name, "_testing/")
		if !isForTesting {
			place = path.Join("internal/agent", name)
		}
		text, err := agent.Source.ReadFile(name)
		files[place] = string(text)
		return err
	})
	return files, err
}

// An Overlay has, for each of some files, another to build in its place.
type Overlay map[string]string

// Replace has a file built from other text.
func (s *Scratch) Replace(o Overlay, file, text string) error {
	o[file] = s.NewFile("overlay", filepath.Ext(file))
	return os.WriteFile(o[file], []byte(text), 0o666)
}

// overlayFlag writes a file that joins overlays, and returns the flag that names it.
func (s *Scratch) overlayFlag(overlays ...Overlay) (string, error) {
	joined := struct{ Replace Overlay }{Overlay{}}
	for _, overlay := range overlays {
		maps.Copy(joined.Replace, overlay)
	}
	text, err := json.Marshal(joined)
	if err != nil {
		return "", err
	}
	file := s.NewFile("overlay", ".json")
	return "-overlay=" + file, os.WriteFile(file, text, 0o666)
}
