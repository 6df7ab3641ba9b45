package bench

import (
	"testing"

	"github.com/tourbench/tourbench/enumerators/tour"
)

func TestEverySuiteCanBePlanned(t *testing.T) {
	for _, name := range []string{"quick", "default", "historic", "full"} {
		s, err := newSession(Config{Suite: name})
		if err != nil || len(s.heats) != len(s.suite.rows) {
			t.Fatalf("%s: %v", name, err)
		}
		if common := len(s.heats[0].runners); name != "historic" && common != len(tour.Strategies()) {
			t.Errorf("%s: its first board has %d strategies, want them all", name, common)
		}
	}
}
