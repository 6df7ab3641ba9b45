package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/picture"
	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/memory"
)

type countFlags struct {
	questionFlags
	request              solve.Request
	byLength             bool
	memory, shard, image string
	asJSON, byEnd        bool
	threads              *console.Count
}

func countCommand() *cobra.Command {
	var f countFlags
	cmd := &cobra.Command{
		Use:   "count (BOARD | --graph FILE)",
		Short: "Count the tours of a board or a graph",
		Long:  "Count the tours of a board (ROWSxCOLS, a board file, or - for standard input) or of a graph.",
		Example: "  bench count 14x14\n  bench count 7x7 --strategy pruned --json\n  bench count 20x20 --checkpoint ckpt --confirm\n" +
			"  bench count 6x6 --piece knight --closed\n  bench count 8x8 --by-end --image ends.svg",
		Args: console.Args(0, 1, "one board, such as 7x7"),
		RunE: f.run,
	}
	f.register(cmd)
	f.threads = threadsFlag(cmd)
	cmd.Flags().StringVar(&f.request.Strategy, "strategy", "",
		"the strategy `NAME`, which settings may follow, as in batch:kernel=avx2 (default the fastest that applies)")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the count, the work and the time as JSON")
	cmd.Flags().StringVar(&f.memory, "memory", "", "use at most `SIZE`, such as 512MiB, or 25% of what is free")
	cmd.Flags().StringVar(&f.request.Checkpoint, "checkpoint", "", "save progress in `DIR`, and resume from it")
	cmd.Flags().StringVar(&f.shard, "shard", "", "do part `K/N` and print it as JSON, for bench merge")
	cmd.Flags().BoolVar(&f.request.Confirm, "confirm", false, "check the frontier sweep's count with a spare modulus")
	cmd.Flags().StringSliceVar(&f.request.Settings, "param", nil, "set a strategy's parameter, as `NAME=VALUE`")
	cmd.Flags().BoolVar(&f.byEnd, "by-end", false, "print the tours that end on each cell")
	cmd.Flags().BoolVar(&f.byLength, "by-length", false, "print the tours of each length")
	cmd.Flags().StringVar(&f.image, "image", "", "with --by-end, also draw a heat map in `FILE`, an .svg or a .png")
	return cmd
}

func (f *countFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.memory != "" {
		if f.request.Memory, err = memory.Parse(f.memory); err != nil {
			return err
		}
	}
	f.memoryLimit = f.request.Memory
	f.request.Threads = int(*f.threads)
	f.request.Progress = console.Progress("counting")
	f.request.Notify = console.Note
	f.noteCaveats(cmd.Flags().Changed("threads"))
	if f.byLength && f.byEnd {
		return errors.New("give only one of --by-length and --by-end")
	}
	// One question is held back, since several are answered in another way.
	var first *question
	several := false
	for q, err := range f.questions(cmd, args) {
		switch {
		case err != nil:
		case first == nil:
			first = &q
		case !several:
			several = true
			if err = f.countOneOfMany(cmd.Context(), *first); err == nil {
				err = f.countOneOfMany(cmd.Context(), q)
			}
		default:
			err = f.countOneOfMany(cmd.Context(), q)
		}
		if err != nil {
			return err
		}
	}
	if several {
		return nil
	}
	return f.answer(cmd.Context(), *first)
}

func (f *countFlags) count(ctx context.Context, q question) (solve.Answer, error) {
	q.ByLength = f.byLength
	return f.request.Count(ctx, q.Question)
}

func (f *countFlags) countOneOfMany(ctx context.Context, q question) error {
	if f.shard != "" || f.byEnd || f.image != "" || f.request.Checkpoint != "" || f.byLength && !f.asJSON {
		return errors.New("several graphs get a count a line, so they take no --by-end, --image, --shard or --checkpoint, and --by-length only with --json")
	}
	began := time.Now()
	counted, err := f.count(ctx, q)
	if err != nil {
		return err
	}
	if f.asJSON {
		return f.print(counted, time.Since(began))
	}
	return console.Stream(counted.Tours.String())
}

func (f *countFlags) answer(ctx context.Context, q question) error {
	began := time.Now()
	switch {
	case f.image != "" && (!f.byEnd || q.Graph != nil):
		return errors.New("--image draws the heat map of a board, so it needs a board and --by-end")
	case f.shard != "":
		return f.countShard(ctx, q)
	case f.byEnd:
		return f.printByEnd(ctx, q, began)
	}
	silence := watchSilence("counting", "--strategy and --max-length may choose a quicker way, and a narrower graph is far quicker")
	defer silence.stop()
	progress := f.request.Progress
	f.request.Progress = func(done float64) {
		silence.stop()
		progress(done)
	}
	counted, err := f.count(ctx, q)
	if err != nil {
		return err
	}
	if counted.Tours.Sign() == 0 {
		q.noteObstacle()
	}
	return f.print(counted, time.Since(began))
}

func (f *countFlags) print(t solve.Answer, took time.Duration) error {
	if !f.byLength {
		return printCount(t, took, f.asJSON)
	}
	byLength := map[int]string{}
	for length, count := range t.ByLength {
		if count.Sign() == 0 {
			continue
		}
		if byLength[length] = count.String(); !f.asJSON {
			console.Println(fmt.Sprint(length, " ", count))
		}
	}
	if !f.asJSON {
		return nil
	}
	report := newCountReport(t, took)
	report.ByLength = byLength
	return console.PrintJSON(report)
}

// noteCaveats tells what the named strategy will not do.
func (f *countFlags) noteCaveats(asksForThreads bool) {
	name, _, _ := strings.Cut(f.request.Strategy, ":")
	info, isKnown := solve.Named(name)
	if !isKnown {
		return
	}
	if info.Note != "" {
		console.Note(info.Name + ": " + info.Note)
	}
	if !info.Threads && asksForThreads && *f.threads > 1 {
		console.Note(info.Name + " uses one thread")
	}
}

func (f *countFlags) countShard(ctx context.Context, q question) error {
	k, n, ok := parsePair(f.shard, "/")
	if !ok || k > n || n > maxInt32 {
		return fmt.Errorf("--shard %q is not a shard: write K/N, with K from 1 to N", f.shard)
	}
	if f.byEnd {
		return errors.New("--shard divides only a count of the plain grid from one start: use --threads and --checkpoint")
	}
	q.ByLength = f.byLength
	shard, err := f.request.Shard(ctx, q.Question, int(k), int(n))
	if err != nil {
		return err
	}
	if shard.Idle {
		console.Note(fmt.Sprintf("shard %d/%d has nothing to do; merge it with the others all the same", k, n))
	}
	return console.PrintJSON(shard)
}

func (f *countFlags) printByEnd(ctx context.Context, q question, began time.Time) error {
	if f.image != "" {
		if err := picture.CheckEnds(f.image, q.Board); err != nil {
			return err
		}
	}
	table, err := countByEnd(ctx, f.request, q)
	if err != nil {
		return err
	}
	if f.asJSON {
		report := newCountReport(table.total, time.Since(began))
		report.ByEnd = table.rows()
		err = console.PrintJSON(report)
	} else {
		console.Print(table.text())
	}
	if err != nil || f.image == "" {
		return err
	}
	return table.draw(f.image)
}

// A countReport is the JSON form of a count.
type countReport struct {
	Count      string         `json:"count"`
	Recursions *uint64        `json:"recursions,omitempty"`
	Updates    *uint64        `json:"updates,omitempty"`
	Strategy   string         `json:"strategy"`
	Seconds    float64        `json:"seconds,omitempty"`
	ByEnd      [][]string     `json:"by_end,omitempty"`
	ByLength   map[int]string `json:"by_length,omitzero"`
}

func newCountReport(t solve.Answer, took time.Duration) countReport {
	report := countReport{Count: t.Tours.String(), Recursions: &t.Work, Strategy: t.By.Name, Seconds: took.Seconds()}
	if t.By.Tree == tour.Frontier {
		report.Recursions, report.Updates = nil, &t.Work
	}
	return report
}

func printCount(t solve.Answer, took time.Duration, asJSON bool) error {
	if asJSON {
		return console.PrintJSON(newCountReport(t, took))
	}
	console.Println(t.Tours.String())
	return nil
}
