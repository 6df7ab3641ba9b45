package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

// headlines returns the README's list of gains.
func (m measurements) headlines() string {
	var text strings.Builder
	say := func(line, figure string) { fmt.Fprintf(&text, line+"\n", figure) }

	say("- The tours of a 14x14 grid are counted **%s times as fast as by TdZdd**, a library for counting paths in any graph.",
		m.gainOverPeer(sweepJob))
	say("  The closed knight's tours of 10x6 are counted **%s times as fast** as by the faster of TdZdd and Knuth's DYNAHAM.",
		m.gainOverPeer(knightJob))
	say("- One residue of the closed tours of 18x18 comes **%s times as fast as from FastGridPathCounter**, which is made for that job.",
		m.gainOverPeer(residueJob))
	say("- Reaching every tour of 7x8 one by one is **%s times as fast as with Knuth's SSHAM**, a general search for Hamiltonian cycles.",
		m.gainOverPeer(searchJob))
	say("  On the closed knight's tours of 6x7 our search runs **%s times** as fast as it.",
		m.gainOverPeer(reachJob))
	say("- Self-avoiding paths across 16x16 are counted **%s times as fast as by GGCount**, which holds the record for them.",
		m.gainOverPeer(pathJob))
	say("  Forty terms of the knight's strip of five rows come **%s times** as fast as from Knuth's DYNAHAMP.",
		m.gainOverPeer(stripJob))

	fmt.Fprintf(&text, "- On one search tree, %s vectors run **%s times as fast as a scalar C program**. Like for like, the same\n",
		m.run.Machine.Kernels, m.gainOverC("batch"))
	fmt.Fprintf(&text, "  recursion in Go runs %s times as fast as the C, and branch-free Go %s times.\n",
		m.gainOverC("pruned"), m.gainOverC("batch-go"))

	text.WriteString("- Square grids are counted up to **22x22**. The OEIS lists them up to 15x15, and those from 17x17 on were not found in print.\n")
	text.WriteString("  Their tours between two neighbouring corners are counted up to **24x24**, three sizes past the published ones.\n")
	return text.String()
}

// gainOverPeer returns the gain of the first of our programs in the named job.
func (m measurements) gainOverPeer(name string) string {
	jobs := slices.Concat(m.peers.Trials, m.pathPeers.Trials)
	isNamed := func(j *job) bool { return j.Name == name }
	named := jobs[slices.IndexFunc(jobs, isNamed)]
	isOurs := func(p *program) bool { return !p.Peer }
	ours := named.Programs[slices.IndexFunc(named.Programs, isOurs)]
	return human.Figure(named.gain(ours))
}

func (m measurements) gainOverC(strategy string) string {
	return human.Figure(m.gain(step{"7x7", "c", strategy}).Value)
}
