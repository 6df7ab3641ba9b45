package turns

import (
	"maps"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
)

func TestAReadingIsForOneCall(t *testing.T) {
	turn := Turn{Calls: 2, Wall: 1500 * time.Millisecond, Queued: 500 * time.Millisecond, Allocs: 7, Bytes: 64, Processed: 3e6}
	first, second := turn, turn
	first.Reported, second.Reported = map[string]float64{"hits": 10}, map[string]float64{"hits": 20}
	want := map[string]float64{record.TimeUnit: 0.5, record.AllocsUnit: 3, record.BytesUnit: 32, record.SpeedUnit: 6, "hits": 15}
	if got := sum([]Turn{first, second}, 0).Values; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
