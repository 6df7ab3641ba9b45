// Bench counts Greek-key tours, walks the prime spiral, and compares the strategies that do so.
// Run "bench help" for its commands.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/workload"
)

const (
	exitFailure     = 1 // a wrong count, a regression or a failed run
	exitBadInput    = 2
	exitInterrupted = 130
)

// A failure is an error that the input is not to blame for.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func asFailure(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a closed pipe is a write error
	go func() {
		// Commands stop by themselves, unless they are waiting for input.
		<-ctx.Done()
		time.Sleep(900 * time.Millisecond)
		os.Exit(exitInterrupted)
	}()
	a := &app{out: bufio.NewWriter(os.Stdout), status: newStatus(os.Stderr)}
	os.Exit(a.execute(ctx, os.Args[1:])) //nolint:gocritic // nothing is left to stop
}

// An app holds the streams that commands print to. A failed write to out shows when it is flushed.
type app struct {
	out    *bufio.Writer
	status *status
}

func (a *app) execute(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:                "bench",
		Short:              "Count Greek-key tours, walk the prime spiral, and compare the strategies that do so",
		Version:            machine.Version(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true,
	}
	root.AddCommand(
		a.listCommand(), a.verifyCommand(), a.machineCommand(),
		a.countCommand(), a.mergeCommand(), a.toursCommand(), a.sequenceCommand(), a.recurrenceCommand(),
		a.walkCommand(), a.surveyCommand(),
		a.runCommand(), a.reportCommand(), a.profileCommand(), a.compareCommand(), a.tuneCommand(),
	)
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetFlagErrorFunc(explainNegativeSize)
	err := root.ExecuteContext(ctx)
	a.status.clear()
	if flushErr := a.out.Flush(); flushErr != nil && (err == nil || errors.Is(err, flushErr)) {
		if errors.Is(flushErr, syscall.EPIPE) {
			return 0
		}
		err = failure{flushErr}
	}
	switch {
	case ctx.Err() != nil:
		a.status.note("interrupted")
		return exitInterrupted
	case err == nil:
		return 0
	}
	a.status.note(strings.ReplaceAll(err.Error(), "\n", "; "))
	if _, failed := errors.AsType[failure](err); failed || errors.Is(err, tour.ErrInconsistent) || errors.Is(err, workload.ErrWrong) {
		return exitFailure
	}
	return exitBadInput
}

var negativeSize = regexp.MustCompile(`^unknown shorthand flag: '\d' in (.*)`)

// explainNegativeSize reports -3x4 as the bad board that it is, and not as a flag.
func explainNegativeSize(_ *cobra.Command, err error) error {
	if match := negativeSize.FindStringSubmatch(err.Error()); match != nil {
		if _, sizeErr := tour.ParseSize(match[1]); sizeErr != nil {
			return sizeErr
		}
	}
	return err
}

// stdout clears the progress bar and returns the stream for results.
func (a *app) stdout() io.Writer {
	a.status.clear()
	return a.out
}

func (a *app) print(text string) { _, _ = io.WriteString(a.stdout(), text) }

func (a *app) println(text string) { a.print(text + "\n") }

// stream prints one line of many. Its error, such as a closed pipe, should end the command.
func (a *app) stream(line string) error {
	_, err := io.WriteString(a.stdout(), line+"\n")
	return err
}

// oneArg is cobra.ExactArgs(1), with a message that says what is wanted.
func oneArg(what string) cobra.PositionalArgs { return someArgs(1, 1, what) }

func someArgs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s; see bench %[1]s --help", cmd.Name(), what)
		}
		return nil
	}
}

var noArgs = someArgs(0, 0, "no arguments")
