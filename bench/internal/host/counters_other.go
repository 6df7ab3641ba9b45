//go:build !linux

package host

import "errors"

type counters struct{}

var errOnlyLinux = errors.New("hardware counters are read only on Linux")

func openHardwareCounters() (*counters, error)    { return nil, errOnlyLinux }
func (*counters) count(func()) ([]float64, error) { return nil, errOnlyLinux }
func (*counters) close()                          {}
