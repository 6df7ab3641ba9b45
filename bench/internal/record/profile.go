package record

// A ProfileKind is what a profile measures.
type ProfileKind string

// The kinds of profile.
const (
	CPU   ProfileKind = "cpu"
	Alloc ProfileKind = "alloc"
)

// A Profile is a pprof profile with its recursion folded.
type Profile struct {
	Strategy string      `json:"strategy"`
	Workload string      `json:"workload"`
	Kind     ProfileKind `json:"kind"`
	Root     *Frame      `json:"root"`
	// Lines are the costliest first.
	Lines []HotLine `json:"lines"`
	// Stem names its files, if the strategy alone does not.
	Stem string `json:"stem,omitempty"`
	// PerCall is the nanoseconds or bytes of the profile for one call, or 0 if no call finished.
	PerCall float64 `json:"per_call,omitempty"`
	// Samples is how many it rests on.
	Samples int64 `json:"samples,omitempty"`
	// Listing is the source of the function whose own lines cost most.
	Listing []HotLine `json:"listing,omitempty"`

	// Raw and Folded are its files for pprof, until they are written.
	Raw, Folded []byte `json:"-"`
}

// An Origin is whose code a function is.
type Origin string

// The origins.
const (
	Own       Origin = ""
	Library   Origin = "library"   // Go's runtime and standard library
	Allocator Origin = "allocator" // the part of that which allocates, or collects garbage
)

// A Frame is a function in a flame graph.
type Frame struct {
	Name string `json:"name"`
	// Value is in nanoseconds or bytes, and includes that of the children.
	Value    int64    `json:"value"`
	Origin   Origin   `json:"origin,omitempty"`
	Children []*Frame `json:"children,omitempty"`
}

// Own is the value less that of the children.
func (f *Frame) Own() int64 {
	own := f.Value
	for _, child := range f.Children {
		own -= child.Value
	}
	return own
}

// Allocating is the part of the value that went to allocation and collection.
func (f *Frame) Allocating() (value int64) {
	if f.Origin == Allocator {
		return f.Value
	}
	for _, child := range f.Children {
		value += child.Allocating()
	}
	return value
}

// A HotLine is a source line, charged with what it spent in the standard library too.
type HotLine struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	// Share is of the whole profile.
	Share  float64 `json:"share"`
	Source string  `json:"source,omitempty"`
}

// A LineChange is what a function or a line costs in one call, before and after.
type LineChange struct {
	Place  string  `json:"place"`
	Source string  `json:"source,omitempty"`
	Old    float64 `json:"old"`
	New    float64 `json:"new"`
}

// The sources of an explanation's instructions.
const (
	Counted   = "counters"
	Simulated = "simulated"
)

// An Explanation divides the cycles that a contender takes for each unit of its work.
type Explanation struct {
	Kind      string `json:"kind"`
	Workload  string `json:"workload"`
	Contender string `json:"contender"`
	Unit      string `json:"unit"`
	// Instructions and Mispredictions are counted or simulated, as Source says. It is empty if they are not known.
	Instructions   float64 `json:"instructions_per_unit"`
	Mispredictions float64 `json:"mispredictions_per_unit"`
	Source         string  `json:"source"`

	// Work is that of one call.
	Work uint64 `json:"work,omitempty"`
	// Cycles is the whole cost of a unit, and Doubt is how far that may be off, in cycles.
	Cycles float64 `json:"cycles_per_unit,omitempty"`
	Doubt  float64 `json:"cycles_doubt,omitempty"`
	// Allocating is the part of Cycles that its profile has in the allocator and the collector.
	Allocating float64 `json:"allocation_cycles,omitempty"`
	// Mispredicted is the part that a case small enough to be learned does not pay. It is nil if there is no such case.
	Mispredicted *float64 `json:"misprediction_cycles,omitempty"`
}
