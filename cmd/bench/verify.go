package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/workload"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify", Short: "Check the strategies against the known values", Args: noArgs}
	long := cmd.Flags().Bool("long", false, "larger boards too, and 10^7 terms of A330979; takes minutes")
	names := cmd.Flags().StringSlice("strategy", nil, "check only these strategies, as `A,B`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		contenders, effort := workload.Builtin(), verify.Standard
		if *long {
			effort = verify.Long
		}
		if len(*names) > 0 {
			contenders = nil
		}
		for _, name := range *names {
			c, err := workload.Find(workload.Builtin(), name)
			if err != nil {
				return err
			}
			contenders = append(contenders, c)
		}
		var wrong []string
		progress := a.status.progress("verifying")
		for i, c := range contenders {
			progress(float64(i) / float64(len(contenders)))
			report := c.Verify(cmd.Context(), effort)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if report.Err() != nil {
				wrong = append(wrong, c.Label)
			}
			a.printVerdict(c.Label, report)
			if err := a.out.Flush(); err != nil && len(wrong) == 0 {
				return err
			}
		}
		if len(wrong) > 0 {
			return failure{fmt.Errorf("failed verification: %s", strings.Join(wrong, ", "))}
		}
		return nil
	}
	return cmd
}

func (a *app) printVerdict(label string, report verify.Report) {
	status, refused := "ok", ""
	if report.Err() != nil {
		status = "FAIL"
	}
	if report.Refused > 0 {
		refused = fmt.Sprintf(", %d inputs refused", report.Refused)
	}
	a.println(fmt.Sprintf("%-4s  %-14s  %d checks passed%s", status, label, report.Passed, refused))
	for _, err := range report.Failures {
		a.println("      " + err.Error())
	}
}
