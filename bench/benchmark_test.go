package bench_test

import (
	"testing"

	"github.com/tourbench/tourbench/bench"
)

func BenchmarkTour(b *testing.B) { bench.Benchmark(b, bench.Tours()) }

func BenchmarkWalk(b *testing.B) { bench.Benchmark(b, bench.Walks()) }

func BenchmarkGraph(b *testing.B) { bench.Benchmark(b, bench.Graphs()) }
