package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// contenders finds some by their labels, or returns all.
func (a *app) contenders(labels []string) ([]*problem.Contender, error) {
	if len(labels) == 0 {
		return a.problems.Contenders(), nil
	}
	var chosen []*problem.Contender
	for _, label := range labels {
		c, err := a.problems.Contender(label)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, c)
	}
	return chosen, nil
}

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify", Short: "Check the strategies against the known values", Args: console.NoArgs}
	long := cmd.Flags().Bool("long", false, "larger cases too; takes minutes")
	labels := cmd.Flags().StringSlice("strategy", nil, "check only these strategies, as `A,B`")
	timeout := cmd.Flags().Duration("timeout", 0, "fail a call that takes longer than `DURATION` (default 1m, or 30m with --long)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		contenders, err := a.contenders(*labels)
		if err != nil {
			return err
		}
		effort, limit := problem.Standard, time.Minute
		if *long {
			effort, limit = problem.Long, 30*time.Minute
		}
		var wrong []string
		progress := console.Progress("verifying")
		verifier := worker.Verifier{Place: worker.Program{}, Effort: effort, Limit: cmp.Or(*timeout, limit)}
		for i, c := range contenders {
			v := verifier.Verify(cmd.Context(), c)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if len(v.Failures) > 0 {
				wrong = append(wrong, c.Label)
			}
			printVerification(c.Label, v)
			if err := console.Flush(); err != nil && len(wrong) == 0 {
				return err
			}
			progress(float64(1+i) / float64(len(contenders)))
		}
		if len(wrong) > 0 {
			return console.Failure(fmt.Errorf("failed verification: %s", strings.Join(wrong, ", ")))
		}
		return nil
	}
	return cmd
}

func printVerification(label string, v problem.Verification) {
	status, refused := "ok", ""
	if len(v.Failures) > 0 {
		status = "FAIL"
	}
	if v.Refused > 0 {
		refused = fmt.Sprintf(", %d inputs refused", v.Refused)
	}
	console.Println(fmt.Sprintf("%-4s  %-15s  %d checks passed%s", status, human.Printable(label), v.Passed, refused))
	for _, failure := range v.Failures {
		console.Println("      " + human.Printable(failure))
	}
}
