package profile

import (
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"
)

func TestSamplesAddUpToTheTimeThatWasProfiled(t *testing.T) {
	const believed = int64(10 * time.Millisecond) // what the runtime takes a sample for
	p := &pprof.Profile{Sample: []*pprof.Sample{{Value: []int64{1000, 1000 * believed}}, {Value: []int64{4000, 4000 * believed}}}}
	setTrueTimes(p, time.Second)
	first, second := time.Duration(p.Sample[0].Value[valueIndex]), time.Duration(p.Sample[1].Value[valueIndex])
	if first != 200*time.Millisecond || second != 800*time.Millisecond {
		t.Errorf("a second is shared out as %v and %v, want 200ms and 800ms", first, second)
	}
}
