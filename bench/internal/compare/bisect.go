package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/console"
)

// Bisect returns the first commit after good that is a regression from it. It skips commits
// that do not build, and says so if that leaves a doubt.
func Bisect(ctx context.Context, good, bad string, o Options) (string, error) {
	w, err := openWorkshop(ctx, "bisect")
	if err != nil {
		return "", err
	}
	defer w.Remove()
	good, goodErr := w.repository.Commit(ctx, good)
	bad, badErr := w.repository.Commit(ctx, bad)
	if err := cmp.Or(goodErr, badErr); err != nil {
		return "", err
	}
	if _, err := w.repository.Git(ctx, "merge-base", "--is-ancestor", good, bad); err != nil || good == bad {
		return "", errors.New("GOOD must be an earlier commit on the way to BAD")
	}
	whole, err := Run(ctx, good, bad, o)
	if err != nil {
		return "", err
	}
	b := bisection{Options: o, start: good, bad: bad, goods: []string{good}}
	for _, row := range whole.Rows {
		if row.Regression {
			b.regressed = append(b.regressed, row.Name+" "+row.Unit)
		}
	}
	if len(b.regressed) == 0 {
		return "", console.Failure(cmp.Or(whole.Err(false), fmt.Errorf("%.12s is no regression from %.12s: %s", bad, good, whole.Summary())))
	}

	for {
		// The commits come with the best to try first.
		listed, err := w.repository.Git(ctx, append([]string{"rev-list", "--bisect-all", b.bad, "--not"}, b.goods...)...)
		if err != nil {
			return "", err
		}
		suspects := slices.DeleteFunc(commitAtStart.FindAllString(listed, -1), func(commit string) bool { return commit == b.bad })
		next := slices.IndexFunc(suspects, func(commit string) bool { return !slices.Contains(b.skipped, commit) })
		if next < 0 {
			if len(suspects) > 0 {
				o.Notify("warning: the slowdown may also have come with a commit that was skipped: " + strings.Join(suspects, ", "))
			}
			return b.bad, nil
		}
		if err := b.try(ctx, suspects[next]); err != nil {
			return "", err
		}
	}
}

var commitAtStart = regexp.MustCompile(`(?m)^[0-9a-f]{40,}`)

type bisection struct {
	Options
	start, bad     string
	goods, skipped []string
	regressed      []string // the rows to watch
}

func (b *bisection) try(ctx context.Context, commit string) error {
	c, err := Run(ctx, b.start, commit, b.Options)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var watched []*Row
	if err == nil {
		watched = slices.DeleteFunc(
			slices.Clone(c.Rows),
			func(r *Row) bool { return r.Fault != "" || !slices.Contains(b.regressed, r.Name+" "+r.Unit) },
		)
		err = c.Err(false)
	}
	if len(watched) == 0 {
		b.skipped = append(b.skipped, commit)
		b.Notify(fmt.Sprintf("%.12s is skipped: %v", commit, err))
		return nil
	}
	// Where the budget ran out first, the estimate must do.
	slow := slices.IndexFunc(watched, func(r *Row) bool {
		return r.Regression || r.Verdict == verdict.Undecided && r.Unit == benchtext.TimeUnit && r.Ratio.Value > 1+b.Threshold
	})
	state, row := "bad", watched[max(0, slow)]
	if slow >= 0 {
		b.bad = commit
	} else {
		state, b.goods = "good", append(b.goods, commit)
	}
	b.Notify(fmt.Sprintf("%.12s is %s: %s %s, %s", commit, state, row.Name, formatChange(row.Ratio.Value), row.words()))
	return nil
}
