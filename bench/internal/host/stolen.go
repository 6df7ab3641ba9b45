package host

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Stolen is how long the host of a virtual machine has kept its processors from it. It is 0 where Linux does not say.
func Stolen() time.Duration {
	stat, _ := os.ReadFile("/proc/stat")
	return stolenIn(string(stat))
}

func stolenIn(stat string) time.Duration {
	const stealField, tick = 8, 10 * time.Millisecond
	totals, _, _ := strings.Cut(stat, "\n")
	fields := strings.Fields(totals)
	if len(fields) <= stealField {
		return 0
	}
	ticks, _ := strconv.ParseInt(fields[stealField], 10, 64)
	return time.Duration(ticks) * tick
}

// Queued is how long this thread has waited for a core. It is 0 where Linux does not say.
func Queued() time.Duration {
	stat, _ := os.ReadFile("/proc/thread-self/schedstat")
	var ran, waited time.Duration
	_, _ = fmt.Sscan(string(stat), &ran, &waited)
	return waited
}
