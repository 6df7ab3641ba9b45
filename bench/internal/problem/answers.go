package problem

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/internal/human"
)

// This file is the one check of answers: against a known one, or else against those of the other variants.

// Check returns nil if an answer is the wanted one.
func (p *Problem) Check(got, want Answer) error {
	if !p.Same(got, want) {
		return fmt.Errorf("%w: %s, want %s", ErrWrong, got.Text, want.Text)
	}
	return nil
}

// A Vote is a contender's answer to a case.
type Vote struct {
	*Contender
	Answer Answer
}

// Majority returns the votes for the published answer, or else those that most agree on. It is an error if the variants are split.
// A variant counts once, however many settings it ran under.
func (p *Problem) Majority(votes []Vote) ([]Vote, error) {
	variants := func(votes []Vote) int {
		names := map[string]bool{}
		for _, v := range votes {
			names[v.Name] = true
		}
		return len(names)
	}
	if published := slices.IndexFunc(votes, func(v Vote) bool { return v.Answer.Source != "" }); published > 0 {
		votes = slices.Concat(votes[published:], votes[:published])
	}
	var said []string
	for _, candidate := range votes {
		agreeing := slices.DeleteFunc(slices.Clone(votes), func(v Vote) bool { return !p.Same(v.Answer, candidate.Answer) })
		if candidate.Answer.Source != "" || 2*variants(agreeing) > variants(votes) {
			return agreeing, nil
		}
		said = append(said, candidate.Label+" says "+candidate.Answer.Text)
	}
	return nil, errors.New("the references disagree: " + human.List(said))
}

// Settle is Majority after a second opinion. It asks the variants that have not voted, the most advanced first,
// until one has answered and there is a majority.
func (p *Problem) Settle(k Case, votes []Vote, ask func(*Contender) (Answer, error)) ([]Vote, error) {
	const mostAsked = 3
	isPublished := slices.ContainsFunc(votes, func(v Vote) bool { return v.Answer.Source != "" })
	asked, votes := 0, slices.Clone(votes)
	for _, c := range slices.Backward(Set{p}.Contenders()) {
		hasVoted := slices.ContainsFunc(votes, func(v Vote) bool { return v.Name == c.Name })
		if isPublished || asked == mostAsked || hasVoted || c.Program != nil || c.Supports(k) != nil || c.TooSlow(k) {
			continue
		}
		asked++
		answer, err := ask(c)
		if err != nil {
			continue // one that cannot answer has no opinion
		}
		votes = append(votes, Vote{c, answer})
		if agreeing, err := p.Majority(votes); err == nil {
			return agreeing, nil
		}
	}
	return p.Majority(votes)
}
