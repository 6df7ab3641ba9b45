// Reference makes the published measurements. The Makefile runs it from the root of the checkout.
//
//	reference docs                 rewrite the tables and charts from the stored data
//	reference gate BENCH           measure bench compare itself
//	reference peers BENCH FOLDER   measure beside the peers' binaries
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"

	"github.com/tourbench/tourbench/internal/reference"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	switch {
	case len(args) == 1 && args[0] == "docs":
		return reference.WriteDocs()
	case len(args) == 2 && args[0] == "gate":
		return reference.MeasureGate(ctx, args[1])
	case len(args) == 3 && args[0] == "peers":
		return reference.MeasurePeers(ctx, args[1], args[2])
	}
	return errors.New("usage: reference docs | gate BENCH | peers BENCH FOLDER")
}
