package profile

import (
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// maxFrames is where the runtime cuts the stacks of a CPU profile, less the frame or two that it keeps for itself.
const maxFrames = 62

// lostRoot stands for the outer frames of a cut stack that nothing could restore.
const lostRoot = "(outer frames lost)"

// A stack is the lines of a sample, the outermost first, inlined calls included.
type stack []pprof.Line

func stackOf(s *pprof.Sample) stack {
	var lines stack
	for _, location := range slices.Backward(s.Location) {
		for _, line := range slices.Backward(location.Line) {
			// A preemption is charged with the time of the line that it stopped.
			if line.Function != nil && line.Function.Name != "runtime.asyncPreempt" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (s stack) index(function string) int {
	return slices.IndexFunc(s, func(line pprof.Line) bool { return line.Function.Name == function })
}

// folded collapses every cycle of calls, and keeps the line of the innermost frame.
func (s stack) folded() stack {
	var folded stack
	for _, line := range s {
		if again := folded.index(line.Function.Name); again >= 0 {
			folded = folded[:again]
		}
		folded = append(folded, line)
	}
	return folded
}

// fold returns the stacks of p with recursion folded. A stack that was cut gets the outer frames
// of a whole one that passes through the same function: from p, or else from polledFrom.
func fold(p *pprof.Profile, polledFrom stack) []stack {
	stacks, cut := make([]stack, len(p.Sample)), make([]bool, len(p.Sample))
	callers := map[string]stack{}
	learn := func(whole stack) {
		for i, line := range whole {
			if _, known := callers[line.Function.Name]; !known {
				callers[line.Function.Name] = whole[:i]
			}
		}
	}
	for i, sample := range p.Sample {
		lines := stackOf(sample)
		stacks[i], cut[i] = lines.folded(), len(lines) >= maxFrames
		if !cut[i] {
			learn(stacks[i])
		}
	}
	learn(polledFrom.folded())
	for i, s := range stacks {
		if !cut[i] {
			continue
		}
		outer, known := callers[s[0].Function.Name]
		if !known {
			outer = stack{{Function: &pprof.Function{Name: lostRoot}}}
		}
		stacks[i] = slices.Concat(outer, s).folded()
	}
	return stacks
}

// shortName drops the folders of a function's package.
func shortName(function string) string {
	plain, _, _ := strings.Cut(function, "[")
	return function[strings.LastIndex(plain, "/")+1:]
}
