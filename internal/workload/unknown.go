package workload

import "fmt"

// UnknownStrategy returns the error for a name that is not that of the kind of strategy wanted.
func UnknownStrategy(kind, name string) error {
	return fmt.Errorf("there is no %s %q: bench list shows them all", kind, name)
}
