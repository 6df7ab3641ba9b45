package main

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/picture"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// ruleFlags choose a walk's rule, or change that of a published one.
type ruleFlags struct {
	piece        string
	pick, target *console.Choice
	terms, reach console.Count
}

func (f *ruleFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.piece, "piece", "queen", "the `PIECE`: queen, rook, bishop, free, knight, king, or A,B for a leaper")
	f.pick = console.ChoiceFlag(cmd, "pick",
		"which candidate it takes; a piece that leaps takes the lowest unless this is given", "nearest", "lowest")
	f.target = console.ChoiceFlag(cmd, "target", "which squares it lands on", "prime", "composite", "any", "prefer-prime")
	cmd.Flags().Var(&f.reach, "reach", "the most squares that it slides; a king may land anywhere within so many rows and columns")
	cmd.Flags().Var(&f.terms, "terms", "stop after so many terms (default 20000 for rules that go on for ever, else 1000000)")
}

func (f *ruleFlags) rule(cmd *cobra.Command, args []string) (queen.Rule, error) {
	var published known.Walk
	if len(args) == 1 {
		var err error
		if published, err = publishedWalk(args[0]); err != nil {
			return queen.Rule{}, err
		}
	}
	rule := published.Rule
	if cmd.Flags().Changed("piece") {
		rule.Piece = queen.Piece(f.piece)
	}
	if cmd.Flags().Changed("pick") {
		rule.Pick = queen.Pick(f.pick.Value)
	}
	if cmd.Flags().Changed("target") {
		rule.Target = queen.Target(f.target.Value)
	}
	rule.Reach = int64(f.reach)
	return rule, nil
}

func publishedWalk(id string) (known.Walk, error) {
	var ids []string
	for _, w := range slices.Concat(known.Walks(), known.Leaps()) {
		if strings.EqualFold(w.ID, id) {
			return w, nil
		}
		ids = append(ids, w.ID)
	}
	return known.Walk{}, fmt.Errorf("there is no walk %q: choose from %s", id, strings.Join(slices.Compact(ids), ", "))
}

func walkCommand() *cobra.Command {
	var flags ruleFlags
	cmd := &cobra.Command{
		Use:   "walk [NUMBER]",
		Short: "Walk a piece over the primes of the spiral",
		Long: "Walk A336402, A336413, A336446, A336447, A330979, A316667, A330008 or A335856,\n" +
			"or any rule of their family. The default is A336402.",
		Example: "  bench walk A336402 --image walk.png\n  bench walk --piece bishop --start 1000000000000000",
		Args:    console.Args(0, 1, "at most one number in the OEIS"),
	}
	flags.register(cmd)
	start := cmd.Flags().String("start", "1", "the first square `N`, up to 10^15")
	name := cmd.Flags().String("strategy", queen.Fastest().Info().Name, "the strategy `NAME`")
	format := console.ChoiceFlag(cmd, "format", "a summary, or the terms", "text", "bfile", "csv", "json")
	image := cmd.Flags().String("image", "", "also draw the walk in `FILE`, an .svg or a .png")
	var traced console.Count
	cmd.Flags().Var(&traced, "trace", "show only the move from a(`N`): each line, and why the winner won")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rule, err := flags.rule(cmd, args)
		if err != nil {
			return err
		}
		if rule.Start, err = strconv.ParseInt(*start, 10, 64); err != nil || rule.Start < 1 {
			return fmt.Errorf("--start %q is not a square: write out a whole number from 1 to 10^15", *start)
		}
		strategy := queen.Named(*name)
		if strategy == nil {
			return unknownStrategy("walk strategy", *name)
		}
		if traced > 0 && (*image != "" || flags.terms > 0) {
			return errors.New("--trace takes no --image and no --terms")
		}
		if traced > 0 {
			return printTrace(cmd.Context(), strategy, rule, int(traced), format.Value)
		}
		if *image != "" {
			if err := picture.CheckName(*image); err != nil {
				return err
			}
		}
		w, err := strategy.Walk(cmd.Context(), rule, prepareWalk("walking", int(flags.terms)))
		if err == nil && *image != "" {
			err = picture.Walk(cmd.Context(), *image, w)
		}
		if err != nil {
			return err
		}
		return printWalk(w, format.Value, flags.terms > 0)
	}
	return cmd
}

// prepareWalk returns the options of a walk, and tells the collector how much memory there is. Left alone it lets the
// heap double before it collects, so a walk that needs over half of the memory would be killed for its garbage.
func prepareWalk(activity string, terms int) queen.Options {
	usable := int64(memory.Budget(0) / 8 * 7) // the runtime's limit is soft
	usersLimit := debug.SetMemoryLimit(usable)
	debug.SetMemoryLimit(min(usable, usersLimit))
	return queen.Options{Terms: terms, Progress: console.Progress(activity)}
}

// A walkReport is the JSON form of a walk.
type walkReport struct {
	Rule    queen.Rule `json:"rule"`
	Trapped bool       `json:"trapped"`
	Ending  string     `json:"ending"`
	queen.Summary
	Trivial  bool         `json:"lowest_unvisited_is_trivial"`
	Examined uint64       `json:"squares_examined"`
	Lines    []queen.Line `json:"lines,omitempty"`
	Squares  []int64      `json:"squares"`
}

func printWalk(w queen.Walk, format string, limited bool) (err error) {
	ending := "stopped by the default limit, not trapped; --terms sets another"
	switch {
	case w.Trapped:
		ending = "trapped"
	case limited:
		ending = "stopped by --terms, not trapped"
	}
	if format == "text" || format == "json" {
		report := walkReport{Rule: w.Rule, Trapped: w.Trapped, Ending: ending, Summary: w.Summary(), Examined: w.Examined, Squares: w.Terms}
		report.Trivial = report.FarFromCentre()
		if w.Trapped {
			report.Lines = w.Lines()
		}
		if format == "json" {
			return console.PrintJSON(report)
		}
		console.Print(report.text())
		return nil
	}
	if !w.Trapped {
		console.Note(ending)
	}
	line := func(i int) string { return fmt.Sprint(i+1, " ", w.Terms[i]) }
	if format == "csv" {
		console.Println("n,square,x,y")
		line = func(i int) string {
			at := queen.Locate(w.Terms[i])
			return fmt.Sprintf("%d,%d,%d,%d", i+1, w.Terms[i], at.X, at.Y)
		}
	}
	for i := 0; i < len(w.Terms) && err == nil; i++ {
		err = console.Stream(line(i))
	}
	return err
}

func (r walkReport) text() string {
	t := human.Table{Rows: [][]string{
		{"rule", r.Rule.String()},
		{"terms", fmt.Sprintf("%d, in %d steps", r.Terms, r.Terms-1)},
		{"ending", r.Ending},
		{"last square", fmt.Sprint(r.Last)},
		{"largest square", fmt.Sprintf("a(%d) = %d", r.LargestIndex, r.Largest)},
	}}
	step := func(s queen.Step) string { return fmt.Sprintf("a(%d) = %d to %d", s.Index, s.From, s.To) }
	if r.Terms > 1 {
		length := fmt.Sprintf("sqrt(%d)", r.LongestStep.SquaredDistance)
		if root := math.Sqrt(float64(r.LongestStep.SquaredDistance)); root == math.Floor(root) {
			length = fmt.Sprintf("%.0f", root)
		}
		t.Add("longest step", length+": "+step(r.LongestStep))
		t.Add("largest gap", fmt.Sprintf("%d: %s", r.LargestGap.Gap(), step(r.LargestGap)))
	}
	unvisited := fmt.Sprint(r.LowestUnvisited)
	if r.Trivial {
		unvisited += fmt.Sprintf(" (trivially: the walk never went below %d)", r.Lowest)
	}
	t.Add("lowest unvisited prime", unvisited)
	t.Add("squares examined", fmt.Sprint(r.Examined))
	if !r.Trapped {
		return t.Text("")
	}
	var proof human.Table
	for _, line := range r.Lines {
		proof.Add(line.Direction, line.Reason)
	}
	move := "line"
	if r.Rule.Piece.Leaps() {
		move = "leap"
	}
	return t.Text("") + fmt.Sprintf("\nEvery %s from %d is closed:\n", move, r.Last) + proof.Text("  ")
}
