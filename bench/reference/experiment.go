package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// An experiment is the stored form of a series of trials.
type experiment[Trial any] struct {
	Date    string         `json:"date"`
	Machine record.Machine `json:"machine"`
	Trials  []Trial        `json:"trials"`
}

// conduct makes so many trials and stores them. If it is stopped, the next call on the same kind of machine goes on from there.
func conduct[Trial any](ctx context.Context, file string, count int, try func(i int) (Trial, error)) error {
	unfinished, here := file+".partial", host.Describe(tour.Kernel())
	var e experiment[Trial]
	if err := load(unfinished, &e); err != nil || e.Machine.CPU+e.Machine.Model != here.CPU+here.Model {
		e = experiment[Trial]{Date: time.Now().Format(time.DateOnly), Machine: here}
	}
	for len(e.Trials) < count {
		trial, err := try(len(e.Trials))
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		e.Trials = append(e.Trials, trial)
		log.Printf("%d of %d: %+v", len(e.Trials), count, trial)
		if err := save(unfinished, e); err != nil {
			return err
		}
	}
	return os.Rename(unfinished, file)
}

func (e experiment[Trial]) footnote() string { return measuredOn(e.Date, e.Machine) }

func measuredOn(date string, m record.Machine) string {
	return fmt.Sprintf("\nMeasured on %s, on: %s (%s).\n", date, m.CPU, m.Model)
}

// keepCoresBusy runs so many searches that would take years, each on a thread, until it is told to stop.
func keepCoresBusy(ctx context.Context, loops int) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	runtime.GOMAXPROCS(runtime.NumCPU() + loops)
	var searches sync.WaitGroup
	for range loops {
		searches.Go(func() { _, _ = tour.Named("bytegrid").Count(ctx, tour.Board{Rows: 9, Cols: 9}, tour.Options{}) })
	}
	return func() {
		cancel()
		searches.Wait()
	}
}

func otherCore(busy bool) string {
	if busy {
		return "busy"
	}
	return "idle"
}

func secondsSince(began time.Time) float64 { return math.Round(10*time.Since(began).Seconds()) / 10 }
