package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/tourbench/tourbench/internal/atomicfile"
)

// Where the published data is kept.
const (
	runDir          = "results/reference"
	defaultDir      = "results/default"
	historicDir     = "results/historic"
	gateFile        = "results/gate.json"
	casesFile       = "results/cases.json"
	librariesFile   = "results/libraries.json"
	plantedFile     = "results/planted.json"
	competitionFile = "results/icgca.json"
	repeatFile      = "results/repeat.json"
	peersFile       = "results/peers.json"
	pathPeersFile   = "results/path-peers.json"
	recordsDir      = "results/records"
	recordsFile     = recordsDir + "/records.json"
)

func load[T any](file string, value *T) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func save[T any](file string, value T) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(file, append(data, '\n'))
}
