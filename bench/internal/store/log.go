package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/lazy"
)

// A log is a text with its wrapping taken off, ready for benchfmt, and what benchfmt does not look for.
// It is for what people save. From these lines of a CI job,
//
//	2026-12-26T10:28:02Z BenchmarkSort-8    warming up
//	2026-12-26T10:28:03Z      100    1520 ns/op
//	2026-12-26T10:28:03Z --- FAIL: BenchmarkFind-8
//
// it keeps the line "BenchmarkSort-8 100 1520 ns/op", and one failure.
type log struct {
	lines            []string
	unread           []string
	failures, skips  []*record.Series
	crash, crashedIn string

	pkg       string
	pending   string         // a line that began with a benchmark's name, and whose figures are still to come
	reported  *record.Series // the failure whose message is being read
	announced string         // by go test -v, as the benchmark began
	logged    string         // by that benchmark
}

const number = `[-+]?(?:\d[\d.]*(?:[eE][-+]?\d+)?|NaN|Inf)`

// What CI systems put before each line.
const (
	jobAndStep    = `(?:[^\t]*\t){0,2}`                          // each ended by a tab
	logDate       = `(?:\d{4}[-/]\d\d[-/]\d\d[T ])?`             // 2026-12-26T
	logTime       = `\d\d:\d\d:\d\d[\d.,]*(?:Z|[-+]\d\d:?\d\d)?` // 10:28:02.5Z
	afterTime     = `(?: \d\d[OE][ +]|[ \t])`                    // a stream such as 01O, or just a space
	dockerStep    = `#\d+ \d+\.\d+ `                             // #8 1.25
	bracketedName = `\[[^\]]+\] `                                // [test]
	serviceName   = `[\w.-]+ +\| `                               // web-1  |

	timestamp = jobAndStep + `\[?` + logDate + logTime + `\]?` + afterTime
)

var (
	colour     = lazy.Regexp("\x1b\\[[0-9;?]*[A-Za-z]")
	linePrefix = lazy.Regexp(`^(?:` + timestamp + `|` + dockerStep + `|` + bracketedName + `|` + serviceName + `)+`)
	// A benchmark's name goes on with no lower-case letter, which tells it from "Benchmarking".
	nameAtStart  = lazy.Regexp(`^\s*(Benchmark(?:[^\p{Ll}\s]\S*)?)(?:\s|$)`)
	wholeResult  = lazy.Regexp(`(?:^|\s)(Benchmark(?:[^\p{Ll}\s]\S*)?\s+\d+(?:\s+` + number + `\s+\S+)+)\s*$`)
	figuresAtEnd = lazy.Regexp(`\d+\s+` + number + `\s+\S+/\S+(?:\s+` + number + `\s+\S+)*\s*$`)
	failLine     = lazy.Regexp(`--- FAIL: Benchmark(\S*)`)
	crashLine    = lazy.Regexp(
		`(?:^|\t)((?:panic: |fatal error: |signal: |SIG[A-Z]+: |\*\*\* Test killed|--- FAIL: |Killed$).*)|^(FAIL\s.*\[\w+ failed\])`,
	)
	exitLine   = lazy.Regexp(`^(FAIL(\s|$)|exit status \d)`)
	stackFrame = lazy.Regexp(`^\S+\.Benchmark(\w*)[(.]`)
)

// longestLine is far beyond any result, and within what benchfmt reads.
const longestLine = 1 << 15

const longestMessage = 1000

func unwrap(text string) *log {
	l := new(log)
	exit := ""
	for line := range strings.Lines(fromEvents(withoutDecoration(text))) {
		line = strings.TrimRight(line, "\r\n")
		if len(line) > longestLine {
			line = line[:longestLine/2] + line[len(line)-longestLine/2:]
		}
		if exitLine().MatchString(line) {
			exit = cmp.Or(exit, human.Line(line))
		}
		if !l.readTrouble(line) {
			l.readResult(line)
		}
	}
	paddedAsByGoTest := strings.Contains(l.pending, "\t") || strings.Contains(l.pending, "  ")
	if !paddedAsByGoTest {
		l.abandon()
	}
	if l.pending != "" && l.crash == "" {
		l.crash, l.crashedIn = "the text ends before its result", l.pendingName()
	}
	if len(l.failures) == 0 {
		l.crash = cmp.Or(l.crash, exit)
	}
	return l
}

func withoutDecoration(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(colour().ReplaceAllString(text, "")) {
		if !strings.HasPrefix(line, "Benchmark") {
			line = line[len(linePrefix().FindString(line)):]
		}
		plain.WriteString(line)
	}
	return plain.String()
}

// fromEvents puts together the output that go test -json cut up, package by package. Other lines stay.
func fromEvents(text string) string {
	outputs := map[string]*strings.Builder{"": {}}
	order := []string{""}
	for line := range strings.Lines(text) {
		var event struct{ Action, Package, Test, Output string }
		if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
			outputs[""].WriteString(line)
			continue
		}
		if outputs[event.Package] == nil {
			outputs[event.Package], order = new(strings.Builder), append(order, event.Package)
			fmt.Fprintf(outputs[event.Package], "\npkg: %s\n", event.Package)
		}
		outputs[event.Package].WriteString(colour().ReplaceAllString(event.Output, ""))
		if event.Action == "fail" && event.Test == "" {
			fmt.Fprintf(outputs[event.Package], "\nFAIL\t%s\n", event.Package)
		}
	}
	var whole strings.Builder
	for _, pkg := range order {
		whole.WriteString(outputs[pkg].String())
	}
	return whole.String()
}

func (l *log) pendingName() string {
	if match := nameAtStart().FindStringSubmatch(l.pending); match != nil {
		return strings.TrimPrefix(match[1], "Benchmark")
	}
	return ""
}

// readTrouble takes the lines about failures and crashes, and reports whether this was one.
func (l *log) readTrouble(line string) bool {
	if match := failLine().FindStringSubmatch(line); match != nil {
		l.reported = &record.Series{ID: record.ID{Package: l.pkg, Name: match[1]}, Failure: l.logged}
		l.failures, l.pending = append(l.failures, l.reported), ""
		return true
	}
	if l.reported != nil && strings.HasPrefix(line, "    ") {
		l.reported.Failure += line[:min(len(line), max(0, longestMessage-len(l.reported.Failure)))]
		return true
	}
	l.reported = nil
	if l.announced != "" && strings.HasPrefix(line, "    ") && len(l.logged) < longestMessage {
		l.logged += line
	}
	if match := crashLine().FindStringSubmatch(line); match != nil {
		if nameAtStart().MatchString(line) {
			l.pending = line
		}
		if l.crash == "" {
			l.crash, l.crashedIn = human.Line(match[1]+match[2]), cmp.Or(l.pendingName(), l.announced)
		}
		l.pending = ""
		return true
	}
	if match := stackFrame().FindStringSubmatch(line); match != nil && l.crash != "" {
		l.crashedIn = cmp.Or(l.crashedIn, match[1])
	}
	if _, name, isSkip := strings.Cut(line, "--- SKIP: "); isSkip {
		if name, isBenchmark := strings.CutPrefix(name, "Benchmark"); isBenchmark {
			reason := cmp.Or(human.Line(l.logged), "it gave no reason")
			l.skips = append(l.skips, &record.Series{ID: record.ID{Package: l.pkg, Name: name}, Skip: reason})
		}
		l.pending = ""
		return true
	}
	return false
}

// readResult passes a line on to benchfmt. A benchmark that prints splits its own line in two, and that is mended.
func (l *log) readResult(line string) {
	name, figures := nameAtStart().FindStringSubmatch(line), figuresAtEnd().FindString(line)
	whole := wholeResult().FindStringSubmatch(line)
	switch {
	case whole != nil:
		l.abandon()
		l.lines, l.announced, l.logged = append(l.lines, whole[1]), "", ""
	case name != nil && figures != "":
		l.abandon()
		l.lines = append(l.lines, name[1]+" "+figures)
	case name != nil && name[1] == line: // go test -v announces a benchmark so
		l.announced, l.logged = strings.TrimPrefix(line, "Benchmark"), ""
	case name != nil && (l.pending == "" || strings.Contains(line, "\t")):
		l.abandon()
		l.pending = line
	case l.pending != "" && figures != "":
		l.lines, l.pending = append(l.lines, "Benchmark"+l.pendingName()+" "+figures), ""
	case line == "PASS" || strings.HasPrefix(line, "ok "):
		l.abandon()
	case l.pending != "" && !strings.HasPrefix(line, "pkg: "): // the benchmark's own output
	case strings.HasPrefix(line, "Benchmark"): // prose
	case strings.Contains(figures, "ns/op"):
		l.unread = append(l.unread, human.Line(line))
	default:
		if pkg, ok := strings.CutPrefix(line, "pkg: "); ok {
			l.pkg = strings.TrimSpace(pkg)
		}
		l.lines = append(l.lines, line)
	}
}

func (l *log) abandon() {
	if l.pending != "" {
		l.unread, l.pending = append(l.unread, human.Line(l.pending)), ""
	}
}
