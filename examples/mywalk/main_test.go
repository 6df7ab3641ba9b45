package main

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/enumerators/picture"
	"github.com/tourbench/tourbench/enumerators/queen"
)

func TestTheWalkersAgree(t *testing.T) { bench.Test(t, problem()) }

func TestItCanBeDrawn(t *testing.T) {
	w, err := queen.Fastest().Walk(t.Context(), twins, queen.Options{})
	if err == nil {
		err = picture.Walk(t.Context(), filepath.Join(t.TempDir(), "twins.svg"), w)
	}
	if err != nil {
		t.Error(err)
	}
}

func Example_survey() {
	for outcome, err := range queen.Survey(context.Background(), twins, 3, 1, queen.Options{}) {
		fmt.Println(outcome, err)
	}
	// Output:
	// {1 40 1621 true} <nil>
	// {2 13 1621 true} <nil>
	// {3 19 2081 true} <nil>
}
