package tour

// Strategies returns the built-in strategies, from the plainest to the fastest. This one table
// drives the tests, the benchmarks, the verification and the command line.
func Strategies() []Strategy {
	return []Strategy{
		naive,
		bytegrid,
		bitboard,
		iterative,
		womack,
		pruned,
		batchGo,
		batchVector,
		lookahead,
		frontierMap{},
		frontier{},
	}
}

// Named returns the built-in strategy with the given name, or nil.
func Named(name string) Strategy {
	for _, s := range Strategies() {
		if s.Info().Name == name {
			return s
		}
	}
	return nil
}
