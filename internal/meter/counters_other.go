//go:build !linux

package meter

import "errors"

type (
	event    struct{}
	counters struct{}
)

var hardwareEvents []event

var errOnlyLinux = errors.New("hardware counters are read only on Linux")

func openCounters([]event) (*counters, error)     { return nil, errOnlyLinux }
func (*counters) count(func()) ([]float64, error) { return nil, errOnlyLinux }
func (*counters) close()                          {}
