package agent

import "testing"

var garbage []*int

func TestOnlyACollectionIsGivenTheCore(t *testing.T) {
	yields := 0
	defer func(usual func()) { yieldCore = usual }(yieldCore)
	yieldCore = func() { yields++ }

	const calls = 20_000 // which leave 160 MB of garbage
	var s Slicer
	defer s.Close()
	s.Begin(Order{Action: Measure, Calls: calls, Step: 1})
	s.ResetTimer()
	s.StartTimer()
	for done := range calls {
		garbage = make([]*int, 1000)
		s.Next(done+1, calls)
	}
	s.StopTimer()
	collecting := 0
	for _, slice := range s.slices {
		if slice.Collecting {
			collecting++
		}
	}
	if yields == 0 || yields > collecting {
		t.Errorf("it yielded %d times in %d slices of collections", yields, collecting)
	}
}
