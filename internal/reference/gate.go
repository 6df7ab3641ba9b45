package reference

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/process"
)

//go:embed testdata/subject_test.go
var subject string

const (
	gateTrials = 20
	gateBudget = "30s"
)

// GateExperiment is the stored form of the measurement of bench compare itself.
type GateExperiment struct {
	Date       string          `json:"date"`
	Machine    machine.Machine `json:"machine"`
	Budget     string          `json:"budget"`
	Conditions []Condition     `json:"conditions"`
}

// A Condition is the same comparison made many times.
type Condition struct {
	Loaded   bool                 `json:"loaded"`
	Slowed   bool                 `json:"slowed"`
	Failed   int                  `json:"failed"` // exit status 1
	Verdicts map[gate.Verdict]int `json:"verdicts"`
	Seconds  []float64            `json:"seconds"`
}

// MeasureGate runs the bench binary's compare on identical code and on code with a tenth more work,
// with the machine idle and with a core busy. Every trial links both sides afresh.
func MeasureGate(ctx context.Context, bench string) error {
	repo, err := os.MkdirTemp("", "tourbench-gate-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(repo) }()
	if bench, err = filepath.Abs(bench); err != nil {
		return err
	}
	if err := commitSubject(ctx, repo); err != nil {
		return err
	}
	experiment := GateExperiment{Date: today(), Machine: thisMachine(), Budget: gateBudget}
	for _, c := range []Condition{{}, {Slowed: true}, {Loaded: true}, {Loaded: true, Slowed: true}} {
		if err := c.measure(ctx, bench, repo); err != nil {
			return err
		}
		log.Printf("loaded %t, slowed %t: %d of %d failed; %v", c.Loaded, c.Slowed, c.Failed, gateTrials, c.Verdicts)
		experiment.Conditions = append(experiment.Conditions, c)
	}
	return store(gateFile, experiment)
}

func commitSubject(ctx context.Context, repo string) error {
	root, rootErr := os.Getwd()
	sums, sumsErr := os.ReadFile("go.sum")
	write := func(name, text string) error { return os.WriteFile(filepath.Join(repo, name), []byte(text), 0o666) }
	run := func(command string) error {
		words := strings.Fields(command)
		_, err := process.Output(ctx, repo, nil, words[0], words[1:]...)
		return err
	}
	const commit = "git -c user.name=gate -c user.email=gate@example.invalid -c commit.gpgsign=false commit --all --message=subject"
	return errors.Join(rootErr, sumsErr,
		write("go.mod", fmt.Sprintf("module subject\n\ngo 1.26.0\n\nreplace github.com/tourbench/tourbench => %q\n", root)),
		write("go.sum", string(sums)), write("subject_test.go", subject),
		run("go mod tidy"), run("git init"), run("git add ."), run(commit),
		write("subject_test.go", strings.Replace(subject, "counts = 10", "counts = 11", 1)), run(commit))
}

func (c *Condition) measure(ctx context.Context, bench, repo string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if c.Loaded { // a search that would take years
		go func() { _, _ = tour.Named("bytegrid").Count(ctx, tour.Board{Rows: 9, Cols: 9}, tour.Options{}) }()
	}
	after := map[bool]string{false: "HEAD~1", true: "HEAD"}[c.Slowed]
	c.Verdicts = map[gate.Verdict]int{}
	for range gateTrials {
		began := time.Now()
		output, err := process.Output(ctx, repo, nil, bench, "compare", "HEAD~1", after, "--package", ".", "--budget", gateBudget)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && strings.Contains(output, "REGRESSION") {
			c.Failed++
		} else if err != nil {
			return err
		}
		c.Seconds = append(c.Seconds, time.Since(began).Round(time.Second/10).Seconds())
		for _, outcome := range []gate.Verdict{gate.Faster, gate.Slower, gate.Same, gate.TooNoisy} {
			if strings.Contains(output, string(outcome)) {
				c.Verdicts[outcome]++
			}
		}
	}
	return nil
}
