//go:build !linux

package testing

import (
	"runtime"
	"time"
)

// agentThreads knows only the process's CPU time here, so a wait for a core counts as the benchmark's.
type agentThreads struct{ cpu time.Duration }

func (ts *agentThreads) refresh()        {}
func (ts *agentThreads) mark()           { ts.cpu = agentProcessCPU() }
func (ts *agentThreads) since() agentUse { return agentUse{cpu: agentProcessCPU() - ts.cpu} }

func agentOtherCores(most int) []int { return make([]int, min(most, runtime.NumCPU()-1)) }

func agentYield()     {}
func agentCore() int  { return -1 }
func agentMoveTo(int) {}
