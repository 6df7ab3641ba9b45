package tune

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Line is a hot one, with what the compiler left on it.
type Line struct {
	record.HotLine
	BoundsChecks, Escapes int
}

// compilerRemarks asks the compiler about bounds checks and escapes.
func (s source) compilerRemarks(ctx context.Context) (string, error) {
	build := []string{"build"}
	if s.isTest {
		build = []string{"test", "-c", "-vet=off"}
	}
	flags := []string{"-buildvcs=false", "-o", filepath.Join(s.Dir, "remarks"), "-gcflags=" + s.module + "/...=-m -d=ssa/check_bce/debug=1"}
	var remarks strings.Builder
	err := s.Remarks(ctx, s.target, &remarks, slices.Concat(build, flags, s.target.Flags, []string{s.target.Package})...)
	return remarks.String(), err
}

// mentions reports whether the compiler's place, which is from where it ran, is a hot line, which is named by its package.
func mentions(place string, line record.HotLine) bool {
	own := fmt.Sprintf("%s:%d", line.File, line.Line)
	inMain := strings.HasPrefix(own, "main/") && path.Base(place) == path.Base(own)
	return inMain || strings.HasSuffix("/"+own, "/"+place) || strings.HasSuffix(place, "/"+own)
}

var remark = regexp.MustCompile(`(?m)^(?:\./)?(\S+:\d+):\d+: (?:(Found Is(?:Slice)?InBounds)|moved to heap: .*|.* escapes to heap)$`)

func withRemarks(hot []record.HotLine, compilerOutput string) (lines []Line) {
	remarks := remark.FindAllStringSubmatch(compilerOutput, -1)
	for _, each := range hot {
		line := Line{HotLine: each}
		for _, match := range remarks {
			switch place, check := filepath.ToSlash(match[1]), match[2]; {
			case !mentions(place, each):
			case check != "":
				line.BoundsChecks++
			default:
				line.Escapes++
			}
		}
		lines = append(lines, line)
	}
	return lines
}
