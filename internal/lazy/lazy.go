// Package lazy keeps work out of the start of every command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first wanted. Together they would take a tenth of a small count's time.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
