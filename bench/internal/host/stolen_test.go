package host

import (
	"testing"
	"time"
)

func TestStolenTimeIsTheEighthFigure(t *testing.T) {
	if got := stolenIn("cpu  1 2 3 4 5 6 7 250 9 10\ncpu0 1 1 1 1 1 1 1 1 1 1\n"); got != 2500*time.Millisecond {
		t.Errorf("%v, want 2.5s", got)
	}
	if got := stolenIn(""); got != 0 {
		t.Errorf("%v with no file", got)
	}
}
