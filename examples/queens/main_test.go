package main

import (
	"testing"

	"github.com/tourbench/tourbench/bench"
)

func TestQueens(t *testing.T) { bench.Test(t, queens()) }

func BenchmarkQueens(b *testing.B) { bench.Benchmark(b, queens()) }
