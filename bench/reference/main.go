// Reference makes the published measurements, and the tables that show them. The Makefile runs it from the root of the checkout.
//
//	reference docs                 rewrite the tables and charts from the stored data
//	reference gate BENCH           measure the false alarms and the misses of bench compare
//	reference cases BENCH          gate the benchmarks that are easy to measure wrongly
//	reference agree BENCH FOLDER   set our figures against go test's, on the libraries in a folder
//	reference repeat BENCH         measure how well the figures of bench run repeat
//	reference peers BENCH FOLDER   measure beside the programs in a folder
//	reference paths BENCH FOLDER   the same for self-avoiding paths and strips
//	reference records BENCH        compute the records that are not stored yet
//	reference hash BENCH           reproduce the published b-file of A000532
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	experiments := map[string]func(ctx context.Context, bench string) error{
		"gate": measureGate, "cases": measureCases, "repeat": measureRepeats, "records": computeRecords, "hash": reproduceHash,
	}
	switch {
	case len(args) == 1 && args[0] == "docs":
		return writeDocs()
	case len(args) == 3 && args[0] == "peers":
		return measurePeers(ctx, args[1], args[2])
	case len(args) == 3 && args[0] == "paths":
		return measurePathPeers(ctx, args[1], args[2])
	case len(args) == 3 && args[0] == "agree":
		bench, err := filepath.Abs(args[1])
		if err != nil {
			return err
		}
		return measureLibraries(ctx, bench, args[2])
	case len(args) == 2 && experiments[args[0]] != nil:
		bench, err := filepath.Abs(args[1])
		if err != nil {
			return err
		}
		return experiments[args[0]](ctx, bench)
	}
	return errors.New("usage: reference docs | (gate|cases|repeat|records|hash) BENCH | (peers|paths|agree) BENCH FOLDER")
}
