// Reference makes the published measurements, and the tables that show them. The Makefile runs it from the root of the checkout.
//
//	reference docs                 rewrite the tables and charts from the stored data
//	reference gate BENCH           measure the false alarms and the misses of bench compare
//	reference cases BENCH          gate the benchmarks that are easy to measure wrongly
//	reference agree BENCH FOLDER   set our figures against go test's, on the libraries in a folder
//	reference planted BENCH FOLDER the same for known changes to those libraries
//	reference icgca BENCH FOLDER   count the competition's instances, in a checkout of TLDC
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
	"slices"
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
	inFolders := map[string]func(ctx context.Context, bench, folder string) error{
		"peers": measurePeers, "paths": measurePathPeers, "agree": measureLibraries, "planted": measurePlanted, "icgca": measureCompetition,
	}
	if slices.Equal(args, []string{"docs"}) {
		return writeDocs()
	}
	if len(args) < 2 {
		return errUsage
	}
	bench, err := filepath.Abs(args[1])
	switch {
	case err != nil:
		return err
	case len(args) == 2 && experiments[args[0]] != nil:
		return experiments[args[0]](ctx, bench)
	case len(args) == 3 && inFolders[args[0]] != nil:
		return inFolders[args[0]](ctx, bench, args[2])
	}
	return errUsage
}

var errUsage = errors.New("usage: reference docs | (gate|cases|repeat|records|hash) BENCH | " +
	"(peers|paths|agree|planted|icgca) BENCH FOLDER")
