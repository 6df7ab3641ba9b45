package bench

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/verify"
)

// A WalkInput is a case of [Walks].
type WalkInput struct {
	Rule  queen.Rule
	Terms int // the limit; 0 for a walk that ends in a trap
}

// Walks is the problem of walking a piece over the spiral, with the built-in strategies and any others.
func Walks(others ...queen.Strategy) Problem[WalkInput, queen.Walk] {
	p := Problem[WalkInput, queen.Walk]{
		Name: "walk", Unit: "square", Picture: walkPicture(),
		About: "A queen starts on 1 in a square spiral of numbers, and keeps moving to the nearest prime that she has not visited. " +
			"That is OEIS A336402, in which she is trapped after 518 moves. The other walks change the rule.",
		Equal:   func(got, want queen.Walk) bool { return verify.SameWalk(got, want) == nil },
		Heading: "The queen's walk", Key: "walk", Counts: "terms", InSteps: true, Story: &Story{Case: "A336402"},
		Find: findWalk, Plan: walkPlan, Digest: digestWalk, Vouch: vouchForWalk, Typical: func(string) string { return "A336402" },
	}
	for _, s := range slices.Concat(queen.Strategies(), others) {
		p.Variants = append(p.Variants, walkVariant(s))
	}
	p.Cases = p.quickCases()
	return p
}

func walkVariant(s queen.Strategy) Variant[WalkInput, queen.Walk] {
	return Variant[WalkInput, queen.Walk]{
		Name: s.Info().Name, Idea: s.Info().Idea, Improves: s.Info().Improves, Inputs: "walks",
		Verify: func(ctx context.Context, _ Options, effort verify.Effort) verify.Report {
			return verify.Walks(ctx, watchedWalks{s}, effort)
		},
		Supports: func(in WalkInput) error {
			if !s.Info().IsOffered(in.Rule) {
				return errors.New("its Info lacks EveryRule, so it is offered only the classic rules")
			}
			return s.Supports(in.Rule)
		},
		Solve: func(ctx context.Context, in WalkInput, _ Options) (queen.Walk, uint64, error) {
			w, err := s.Walk(ctx, in.Rule, queen.Options{Terms: in.Terms})
			return w, w.Examined, err
		},
	}
}

// A watchedWalks tells whoever limits the time of a call when each begins.
type watchedWalks struct{ queen.Strategy }

func (s watchedWalks) Walk(ctx context.Context, r queen.Rule, o queen.Options) (queen.Walk, error) {
	problem.BeatOf(ctx)()
	return s.Strategy.Walk(ctx, r, o)
}

// findWalk reads a rule, such as piece=bishop,pick=lowest, or a published walk, such as A336402.
// An endless one takes a number of terms, as in A330979:1000000, and an entry of many walks the index of one, as in A336494:13.
func findWalk(text string) (c Case[WalkInput, queen.Walk], err error) {
	if strings.Contains(text, "=") {
		c.Name = text
		c.Input, err = parseRule(text)
		return c, err
	}
	id, limit, limited := strings.Cut(strings.ToUpper(text), ":")
	if members := map[string][]known.Walk{"A336494": known.Blocks(), "A323469": known.Leapers()}[id]; members != nil {
		return findMember(members, limit)
	}
	walks := slices.Concat(known.Walks(), known.Leaps())
	at := slices.IndexFunc(walks, func(w known.Walk) bool { return w.ID == id })
	if at < 0 {
		var ids []string
		for _, w := range walks {
			ids = append(ids, w.ID)
		}
		return c, fmt.Errorf("there is no walk %q to measure: choose from %s", id, strings.Join(slices.Compact(ids), ", "))
	}
	published := walks[at]
	c.Name, c.Input.Rule = id, published.Rule
	if !published.Trapped {
		c.Input.Terms = published.Terms
	}
	if limited {
		c.Input.Terms, err = strconv.Atoi(limit)
		if err != nil || c.Input.Terms < 2 || published.Trapped {
			return c, fmt.Errorf("%q is not a walk: only an endless one takes a number of terms, as in A330979:1000000", text)
		}
		c.Name = fmt.Sprintf("%s-%d", id, c.Input.Terms)
	}
	return c, nil
}

// findMember takes the index of a term.
func findMember(members []known.Walk, index string) (c Case[WalkInput, queen.Walk], _ error) {
	for _, w := range members {
		if index == strconv.FormatInt(w.Rule.Reach, 10) || "1,"+index == string(w.Rule.Piece) {
			c.Name, c.Input.Rule = w.ID+"-"+index, w.Rule
			return c, nil
		}
	}
	return c, fmt.Errorf("%s takes the index of a published term, as in %[1]s:8", members[0].ID)
}

// A setting's value may have a comma of its own, as that of a leaper has.
var ruleSetting = regexp.MustCompile(`^(\w+)=(\d+,\d+|[^,]+)(,|$)`)

func parseRule(text string) (in WalkInput, err error) {
	for rest := text; rest != "" && err == nil; {
		match := ruleSetting.FindStringSubmatch(rest)
		if match == nil {
			return in, fmt.Errorf("%q is not a rule: write one such as piece=bishop,pick=lowest", text)
		}
		switch rest = rest[len(match[0]):]; match[1] {
		case "piece":
			in.Rule.Piece = queen.Piece(match[2])
		case "pick":
			in.Rule.Pick = queen.Pick(match[2])
		case "target":
			in.Rule.Target = queen.Target(match[2])
		case "start":
			in.Rule.Start, err = strconv.ParseInt(match[2], 10, 64)
		case "reach":
			in.Rule.Reach, err = strconv.ParseInt(match[2], 10, 64)
		case "terms":
			in.Terms, err = strconv.Atoi(match[2])
		default:
			err = fmt.Errorf("a rule has no %q: choose from piece, pick, target, start, reach and terms", match[1])
		}
	}
	_, ruleErr := in.Rule.Normal()
	return in, cmp.Or(err, ruleErr)
}

// OwnWalk is [Walks] for one rule, such as a design of your own. The walkers are verified on it against each other.
func OwnWalk(name string, in WalkInput, others ...queen.Strategy) Problem[WalkInput, queen.Walk] {
	p := Walks(others...)
	p.Heading, p.About, p.Picture = name, "A walk on the square spiral: "+in.Rule.String()+".", nil
	p.Cases, p.Plan, p.Typical, p.Story = []Case[WalkInput, queen.Walk]{{Name: name, Input: in}}, nil, nil, nil
	for i := range p.Variants {
		p.Variants[i].Verify = nil
	}
	return p
}

func digestWalk(w queen.Walk) (string, uint64) {
	hash := fnv.New64a()
	_ = binary.Write(hash, binary.LittleEndian, w.Terms) // a hash takes anything
	_ = binary.Write(hash, binary.LittleEndian, w.Trapped)
	return strconv.Itoa(len(w.Terms)), hash.Sum64()
}

func vouchForWalk(in WalkInput, got queen.Walk) (source string, err error) {
	for _, published := range slices.Concat(known.Walks(), known.Leaps(), known.Blocks(), known.Leapers()) {
		if published.Rule == in.Rule && (published.Trapped && in.Terms == 0 || published.Terms == in.Terms) {
			return published.ID, published.Check(got)
		}
	}
	return "", nil
}

func walkPicture() *Picture {
	const moves = 30
	listed, _ := known.Lookup("A336402")
	var squares [][2]int
	radius := 0
	for _, term := range listed.Terms[:moves+1] {
		at := queen.Locate(term.Int64())
		x, y := int(at.X), int(at.Y)
		squares, radius = append(squares, [2]int{x, y}), max(radius, x, -x, y, -y)
	}
	p := &Picture{Caption: "The first 30 moves of A336402, from the centre", Rows: 2*radius + 1, Cols: 2*radius + 1}
	for _, square := range squares {
		p.Line = append(p.Line, [2]int{radius + square[0], radius - square[1]})
	}
	p.Dots = p.Line
	return p
}
