package tune

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// compilerRemarks asks the compiler about bounds checks and escapes.
func (t *tuner) compilerRemarks(ctx context.Context) string {
	build := []string{"build"}
	if t.test {
		build = []string{"test", "-c", "-vet=off"}
	}
	flags := []string{"-buildvcs=false", "-o", filepath.Join(t.Dir, "remarks"), "-gcflags=" + t.module + "/...=-m -d=ssa/check_bce/debug=1"}
	var remarks strings.Builder
	cmd := host.Command(ctx, "go", slices.Concat(build, flags, t.target.Flags, []string{t.target.Package})...)
	cmd.Dir, cmd.Stderr = t.target.Dir, &remarks
	cmd.Env = append(cmd.Env, "GOTMPDIR="+t.Dir)
	_ = host.Run(ctx, cmd) // the same code has just been built
	return remarks.String()
}

// mentions reports whether the compiler's place, which is from where it ran, is a hot line, which is named by its package.
func mentions(place string, line runfile.HotLine) bool {
	own := fmt.Sprintf("%s:%d", line.File, line.Line)
	inMain := strings.HasPrefix(own, "main/") && path.Base(place) == path.Base(own)
	return inMain || strings.HasSuffix("/"+own, "/"+place) || strings.HasSuffix(place, "/"+own)
}

var remark = regexp.MustCompile(`(?m)^(?:\./)?(\S+:\d+):\d+: (?:(Found Is(?:Slice)?InBounds)|moved to heap: .*|.* escapes to heap)$`)

func hotLineTable(lines []runfile.HotLine, compilerOutput string) human.Table {
	remarks := remark.FindAllStringSubmatch(compilerOutput, -1)
	t := human.Table{Header: []string{"share", "line", "left by the compiler", "source"}, Align: "rlll"}
	for _, line := range lines {
		place := fmt.Sprintf("%s:%d", line.File, line.Line)
		checks, escapes := 0, 0
		for _, match := range remarks {
			switch {
			case !mentions(filepath.ToSlash(match[1]), line):
			case match[2] != "":
				checks++
			default:
				escapes++
			}
		}
		var left []string
		if checks > 0 {
			left = append(left, human.Plural(checks, "bounds check"))
		}
		if escapes > 0 {
			left = append(left, human.Plural(escapes, "heap escape"))
		}
		t.Add(fmt.Sprintf("%.0f%%", 100*line.Share), place, cmp.Or(strings.Join(left, ", "), "nothing"), fmt.Sprintf("%.60s", line.Source))
	}
	return t
}
