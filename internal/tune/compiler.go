package tune

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/internal/gobuild"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
)

// annotate asks the compiler what it left on the hot lines.
func annotate(ctx context.Context, root string, lines []runfile.HotLine) (human.Table, error) {
	output, err := gobuild.Go(ctx, root, nil, "build", "-buildvcs=false", "-o", os.DevNull, "-gcflags="+module+"/...=-m -d=ssa/check_bce/debug=1", workerPackage)
	return hotLineTable(lines, output), err
}

var remark = regexp.MustCompile(`(?m)^(?:\./)?(\S+:\d+):\d+: (?:(Found Is(?:Slice)?InBounds)|moved to heap: .*|.* escapes to heap)$`)

func hotLineTable(lines []runfile.HotLine, compilerOutput string) human.Table {
	checks, escapes := map[string]int{}, map[string]int{}
	for _, match := range remark.FindAllStringSubmatch(compilerOutput, -1) {
		if place := filepath.ToSlash(match[1]); match[2] != "" {
			checks[place]++
		} else {
			escapes[place]++
		}
	}
	t := human.Table{Header: []string{"share", "line", "left by the compiler", "source"}, Align: "rlll"}
	for _, line := range lines {
		place := fmt.Sprintf("%s:%d", line.File, line.Line)
		var left []string
		if checks[place] > 0 {
			left = append(left, human.Plural(checks[place], "bounds check"))
		}
		if escapes[place] > 0 {
			left = append(left, human.Plural(escapes[place], "heap escape"))
		}
		t.Add(fmt.Sprintf("%.0f%%", 100*line.Share), place, cmp.Or(strings.Join(left, ", "), "nothing"), fmt.Sprintf("%.60s", line.Source))
	}
	return t
}
