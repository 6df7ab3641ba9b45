package main

import (
	"github.com/tourbench/tourbench/enumerators/solve"
)

// partOf returns a request whose progress is part i of n.
func partOf(r solve.Request, i, n int) solve.Request {
	if whole := r.Progress; whole != nil {
		r.Progress = func(done float64) { whole((float64(i) + done) / float64(n)) }
		r.Progress(0)
	}
	return r
}
