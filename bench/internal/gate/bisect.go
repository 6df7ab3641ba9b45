package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A bisection keeps the build of the first good commit, against which every other is measured.
type bisection struct {
	Options
	workshop       *Workshop
	start          *Build
	bad            string
	goods, skipped []string
	regressed      []*Row // the rows to watch
}

// Bisect returns the first commit after good that is a regression from it. It skips commits
// that do not build, and says so if that leaves a doubt. If ctx ends, it says how far it had got.
func Bisect(ctx context.Context, good, bad string, o Options) (string, error) {
	w, err := OpenWorkshop(ctx, "bisect", o)
	if err != nil {
		return "", err
	}
	defer w.Remove()
	good, goodErr := w.Repository.Commit(ctx, good)
	bad, badErr := w.Repository.Commit(ctx, bad)
	if err := cmp.Or(goodErr, badErr); err != nil {
		return "", err
	}
	if _, err := w.Repository.Git(ctx, "merge-base", "--is-ancestor", good, bad); err != nil || good == bad {
		return "", errors.New("GOOD must be an earlier commit on the way to BAD")
	}
	b := bisection{Options: o, workshop: w, bad: bad, goods: []string{good}}
	if b.start, err = w.CheckOut(ctx, good, 0); err != nil {
		return "", err
	}
	if err := b.findRegressions(ctx); err != nil {
		return "", err
	}
	commit, err := b.narrow(ctx)
	if ctx.Err() != nil {
		console.Println(fmt.Sprintf("Interrupted. The regression came after %s, and no later than %s.", b.goods[len(b.goods)-1], b.bad))
	}
	return commit, err
}

func (b *bisection) compare(ctx context.Context, commit string) (*Comparison, error) {
	build, err := b.workshop.CheckOut(ctx, commit, 1)
	if err != nil {
		return nil, err
	}
	defer build.Remove()
	c, err := Builds(ctx, [2]*Build{b.start, build}, b.Options)
	return c, cmp.Or(ctx.Err(), err)
}

func (b *bisection) findRegressions(ctx context.Context) error {
	whole, err := b.compare(ctx, b.bad)
	if err == nil {
		err = whole.checkGate()
	}
	if err != nil {
		return err
	}
	b.regressed = slices.DeleteFunc(whole.ordered(), func(r *Row) bool { return !r.Regression })
	if len(b.regressed) == 0 {
		return console.Failure(cmp.Or(whole.Err(false), fmt.Errorf("%.12s is no regression from %.12s: %s", b.bad, b.goods[0], whole.Summary())))
	}
	var names []string
	for _, row := range b.regressed {
		names = append(names, fmt.Sprintf("%s %s %s", row.Name, row.Unit, FormatChange(row.Ratio.Value)))
	}
	b.Notify("looking for the cause of " + human.Some(names))
	b.Only = func(id record.ID) bool {
		return slices.ContainsFunc(b.regressed, func(r *Row) bool { return r.ID.Name == id.Name })
	}
	return nil
}

var commitAtStart = regexp.MustCompile(`(?m)^[0-9a-f]{40,}`)

func (b *bisection) narrow(ctx context.Context) (string, error) {
	for {
		// The commits come with the best to try first.
		listed, err := b.workshop.Repository.Git(ctx, append([]string{"rev-list", "--bisect-all", b.bad, "--not"}, b.goods...)...)
		if err != nil {
			return "", err
		}
		suspects := slices.DeleteFunc(commitAtStart.FindAllString(listed, -1), func(commit string) bool { return commit == b.bad })
		next := slices.IndexFunc(suspects, func(commit string) bool { return !slices.Contains(b.skipped, commit) })
		if next < 0 {
			if len(suspects) > 0 {
				b.Notify("warning: the slowdown may also have come with a commit that was skipped: " + strings.Join(suspects, ", "))
			}
			return b.bad, nil
		}
		if err := b.try(ctx, suspects[next]); err != nil {
			return "", err
		}
	}
}

func (b *bisection) isWatched(row *Row) bool {
	return !row.failed() && slices.ContainsFunc(b.regressed, func(r *Row) bool { return r.ID.Name == row.ID.Name && r.Unit == row.Unit })
}

func (b *bisection) try(ctx context.Context, commit string) error {
	c, err := b.compare(ctx, commit)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var watched []*Row
	if err == nil {
		watched = slices.DeleteFunc(c.ordered(), func(r *Row) bool { return !b.isWatched(r) })
		err = cmp.Or(c.Err(false), errors.New("it lacks the benchmarks"))
	}
	if len(watched) == 0 {
		b.skipped = append(b.skipped, commit)
		b.Notify(fmt.Sprintf("%.12s is skipped: %v", commit, err))
		return nil
	}
	// Where the budget ran out first, the estimate must do.
	slow := slices.IndexFunc(watched, func(r *Row) bool {
		return r.Regression || r.Verdict == stats.Undecided && r.asCost(r.Ratio).Value > 1+r.Threshold
	})
	state, row := "bad", watched[max(0, slow)]
	if slow >= 0 {
		b.bad = commit
	} else {
		state, b.goods = "good", append(b.goods, commit)
	}
	b.Notify(fmt.Sprintf("%.12s is %s: %s %s %s, %s", commit, state, row.Name, row.Unit, FormatChange(row.Ratio.Value), row.words()))
	return nil
}
