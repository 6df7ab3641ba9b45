package reference

import (
	"fmt"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Record is a count of a square board that this project computed.
type Record struct {
	Side    int      `json:"side"`
	Tours   string   `json:"tours"`
	Command string   `json:"command"`
	Seconds float64  `json:"seconds"`
	Memory  uint64   `json:"memory"` // the peak, in bytes
	Passes  int      `json:"passes"`
	Checks  []string `json:"checks"`
}

func (m measurements) recordsBFile() string {
	text := "# Greek-key tours of the n x n board, beyond the 15 terms that A145157 lists.\n" +
		"# Computed by tourbench, and not published values. records.json has the command and the checks for each.\n"
	for _, r := range m.records {
		text += fmt.Sprintln(r.Side, r.Tours)
	}
	return text
}

func (m measurements) recordsTable() string {
	t := human.Table{Header: []string{"n", "tours, as computed here", "passes", "time", "memory"}, Align: "rlrrr"}
	for _, r := range m.records {
		t.Add(fmt.Sprint(r.Side), r.Tours, fmt.Sprint(r.Passes), human.Seconds(r.Seconds), memory.Format(r.Memory))
	}
	return t.Markdown()
}
