// Package agent lets the harness drive a test binary from inside.
//
// As the binary is built, the files of _testing are added to the toolchain's package testing, and
// a few calls to them are put into its benchmark.go. The benchmarks, their order and their timer
// stay as they are. The binary then reads orders on one pipe and writes events on another, a line
// each, with tabs between the fields:
//
//	seek NAME WHOLE    go on until NAME, or any benchmark, has made its first call
//	turn CALLS ...     make so many more calls
//	leave              let the benchmark finish
//
//	enter NAME         a benchmark or a parent of some begins
//	turn NAME FIGURES  it has made its calls, and waits
//	exit, fail, skip   it has ended
//	end                nothing is left to seek
package agent

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed _testing/*.go
var added embed.FS

// An edit replaces text that occurs once in benchmark.go. No edit adds a line, so stack traces stay true.
type edit struct{ from, to string }

var edits = []edit{
	{"b.start = highPrecisionTimeNow()\n\t\tb.timerOn = true", "agent.startTimer(b); b.start = highPrecisionTimeNow()\n\t\tb.timerOn = true"},
	{"b.duration += highPrecisionTimeSince(b.start)", "b.duration += agent.stopTimer(b, highPrecisionTimeSince(b.start))"},
	{"func (b *B) ResetTimer() {", "func (b *B) ResetTimer() { agent.resetTimer(b);"},
	{"b.start = highPrecisionTimeNow()\n\t}", "agent.startTimer(b); b.start = highPrecisionTimeNow()\n\t}"},
	{"\truntime.GC()\n", "\tagent.collect(b)\n"},
	{"func (b *B) launch() {", "func (b *B) launch() { if agent.drives(b) { agent.launch(b); return };"},
	{"func (b *B) stopOrScaleBLoop() bool {", "func (b *B) stopOrScaleBLoop() bool { if agent.drives(b) { return agent.loop(b) };"},
	{"if sub.run1() {\n\t\tsub.run()\n\t}", "if agent.enter(sub) { if sub.run1() {\n\t\tsub.run()\n\t}; agent.exit(sub) }"},
	{"for _, Benchmark := range bs {\n\t\t\t\tb.Run(Benchmark.Name, Benchmark.F)\n\t\t\t}", "agent.runAll(b, bs)\n\n"},
}

// Files returns, by name, the files that package testing needs, given its own benchmark.go.
func Files(benchmark string) (map[string]string, error) {
	for _, e := range edits {
		if strings.Count(benchmark, e.from) != 1 {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(e.from), "\n")
			return nil, fmt.Errorf("its benchmark.go does not have %q once", firstLine)
		}
		benchmark = strings.Replace(benchmark, e.from, e.to, 1)
	}
	files := map[string]string{"benchmark.go": benchmark}
	names, err := fs.Glob(added, "_testing/*.go")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		text, err := added.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files[path.Base(name)] = string(text)
	}
	return files, nil
}
