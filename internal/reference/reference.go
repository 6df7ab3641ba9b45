// Package reference makes the measurements that the project publishes, and writes the tables and
// charts of the documentation from them. Its paths are from the root of the checkout.
package reference

import (
	"encoding/json"
	"os"
	"time"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/meter"
)

const (
	runDir       = "results/reference"
	historicDir  = "results/historic"
	peersFile    = "results/peers.json"
	gateFile     = "results/gate.json"
	recordsFile  = "results/records/records.json"
	recordsBFile = "results/records/b145157-computed.txt"
)

func today() string { return time.Now().Format(time.DateOnly) }

func thisMachine() machine.Machine {
	gauge := meter.Open()
	defer gauge.Close()
	return machine.Describe(gauge)
}

func store[T any](file string, value T) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(file, append(data, '\n'))
}

func load[T any](file string, value *T) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
