package turns

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/stats"
)

// Grace is how far past its budget a contest goes, for the matches that have too few rounds for any verdict.
const Grace = 20 * time.Second

// A Contest is the rounds of some matches.
type Contest struct {
	Matches []*Match
	Budget  time.Duration
	// LostBudget, if it is set, is the most that the budget can be once a regression is certain.
	LostBudget time.Duration
	Rounds     int           // if it is set, every match gets just so many, however long they take
	Timeout    time.Duration // for one call
	Sieve      Sieve
	// Repeats, if it is set, is the number of contests like this one that share its chance of a false claim.
	Repeats int
	// OneLayout saves the linking where the luck of a layout does no harm.
	OneLayout bool
	// FirstLayout is where to start, so that a second contest of the same sides is independent of the first.
	FirstLayout int
	Now         Clock
	Progress    func(done float64)

	began    time.Duration
	tables   []*table
	open     []*Match
	linking  time.Duration // in all
	overhead time.Duration // of the last round, outside its visits
}

// A table is the two suites that some matches share, and their round under way.
type table struct {
	*Contest
	suites   [2]*Suite
	rounds   int
	layouts  int
	layout   int
	troubles int // matches that failed with both sides alive
}

// Play adds rounds until every match is settled or the time is up. If ctx ends, the matches keep what they have.
func (c *Contest) Play(ctx context.Context) error {
	c.began, c.open = c.Now(), slices.Clone(c.Matches)
	for _, m := range c.Matches {
		m.begin()
		if c.tableOf(m) == nil {
			c.tables = append(c.tables, &table{Contest: c, suites: m.suites()})
		}
	}
	var err error
	for err == nil {
		chosen := c.choose(ctx)
		if len(chosen) == 0 {
			break
		}
		err = c.round(ctx, chosen)
	}
	for _, m := range c.Matches {
		m.Finding = m.Look(c.claims())
	}
	return cmp.Or(ctx.Err(), err)
}

// Rows is the number of matches that could be called different.
func (c *Contest) Rows() (rows int) {
	for _, m := range c.Matches {
		if !m.Brief {
			rows++
		}
	}
	return rows
}

func (c *Contest) claims() int { return c.Rows() * max(1, c.Repeats) }

func (m *Match) suites() [2]*Suite { return [2]*Suite{m.Sides[Old].Suite, m.Sides[New].Suite} }

func (c *Contest) tableOf(m *Match) *table {
	if at := slices.IndexFunc(c.tables, func(t *table) bool { return t.suites == m.suites() }); at >= 0 {
		return c.tables[at]
	}
	return nil
}

func (c *Contest) round(ctx context.Context, chosen []*Match) error {
	began := c.Now()
	byTable := map[*table][]*Match{}
	for _, m := range chosen {
		byTable[c.tableOf(m)] = append(byTable[c.tableOf(m)], m)
	}
	if err := c.link(ctx, byTable); err != nil {
		return err
	}
	for _, t := range c.tables {
		if len(byTable[t]) == 0 {
			continue
		}
		for _, how := range []method{together{}, alone{}, plain{}} {
			if own := slices.DeleteFunc(slices.Clone(byTable[t]), func(m *Match) bool { return m.method != how }); len(own) > 0 {
				how.round(ctx, t, own)
			}
		}
		t.rounds++
	}
	c.overhead = c.Now() - began
	for _, m := range chosen {
		c.overhead -= m.cost
		m.review(c.claims())
		if c.Rounds > 0 {
			m.done = m.Faults != [2]*Fault{} || len(m.Rounds) >= c.Rounds
		}
		if m.Faults == [2]*Fault{} && c.Sieve.dismisses(m) {
			m.Dismissed, m.done = true, true
		}
		if m.done && c.LostBudget > 0 && !m.Brief && m.Look(c.claims()).Regression {
			c.Budget = min(c.Budget, c.LostBudget)
		}
	}
	c.open = slices.DeleteFunc(c.open, func(m *Match) bool { return m.done })
	return ctx.Err()
}

// link gives each table that plays its layout for the round: a new one while they are affordable.
func (c *Contest) link(ctx context.Context, playing map[*table][]*Match) error {
	const mostLayouts, mostBinaries = 24, 60 // the second bounds the space that a side takes
	began := c.Now()
	wanted := map[Side]int{}
	for t := range playing {
		isAffordable := c.linking < c.Budget/4 && t.layouts < min(mostLayouts, mostBinaries/len(playing))
		needsLayout := t.layouts == 0 || !c.OneLayout && (t.layouts < stats.LeastRounds || isAffordable)
		if needsLayout {
			t.layout = c.FirstLayout + t.layouts
			t.layouts++
		} else {
			t.layout = c.FirstLayout + t.rounds%t.layouts
		}
		for _, s := range t.suites {
			wanted[s.Side] = max(wanted[s.Side], c.FirstLayout+t.layouts)
		}
	}
	var links errgroup.Group
	links.SetLimit(runtime.GOMAXPROCS(0))
	for side, layouts := range wanted {
		links.Go(func() error { return side.Link(ctx, layouts) })
	}
	err := links.Wait()
	c.linking += c.Now() - began
	return err
}

func (t *table) player(side int) *player {
	return &player{suite: t.suites[side], layout: t.layout, timeout: t.Timeout}
}

// order changes with each round, so that neither side always goes first.
func (t *table) order() [2]int { return [2]int{t.rounds % 2, 1 - t.rounds%2} }
