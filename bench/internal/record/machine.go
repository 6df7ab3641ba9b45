package record

// A CycleSource is where cycles come from. Figures from different sources must not be compared.
type CycleSource string

// The sources of cycles.
const (
	Counters CycleSource = "counters"
	Estimate CycleSource = "estimate"
)

// Label names a figure so that an estimate is never taken for a count.
func (s CycleSource) Label() string {
	if s == Counters {
		return "cycles"
	}
	return "est-cycles"
}

// A Machine names no host and no user, so that a run can be passed on.
type Machine struct {
	CPU     string `json:"cpu"`
	Model   string `json:"model,omitempty"`
	Cores   int    `json:"cores"`
	Virtual bool   `json:"virtual"`
	// Memory is what was available, in bytes.
	Memory uint64 `json:"memory"`
	OS     string `json:"os"`
	Arch   string `json:"arch"`
	Go     string `json:"go"`
	// Version is that of tourbench.
	Version string `json:"version"`
	// Kernels names the machine code that the problems use.
	Kernels     string      `json:"kernels"`
	CycleSource CycleSource `json:"cycle_source"`
	// CycleReason says why the cycles are an estimate.
	CycleReason string  `json:"cycle_reason,omitempty"`
	GHz         float64 `json:"ghz"`
	// AdditionGHz is the same clock, by a second chain of instructions.
	AdditionGHz float64 `json:"addition_ghz"`
}
