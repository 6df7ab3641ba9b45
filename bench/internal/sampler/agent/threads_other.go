//go:build !linux

package agent

import "time"

// threads knows only the process's CPU time here, so a wait for a core counts as the benchmark's.
type threads struct{ cpu time.Duration }

func (ts *threads) refresh()         {}
func (ts *threads) mark()            { ts.cpu = processCPU() }
func (ts *threads) since() threadUse { return threadUse{cpu: processCPU() - ts.cpu} }

// A pin does nothing where threads cannot be placed.
type pin struct{}

func (*pin) hold(int) {}
func (*pin) release() {}

// CurrentCore is not known here.
func CurrentCore() int { return -1 }

// yieldCore does nothing where the wait that follows could not be taken out.
var yieldCore = func() {}

func (ts *threads) close() {}
