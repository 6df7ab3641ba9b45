package reference

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
)

// measurements are all the stored data.
type measurements struct {
	run, historic *runfile.Run
	peers         Peers
	gate          GateExperiment
	records       []Record
}

var generatedBlock = regexp.MustCompile(`(?s)<!-- generated: (\w+) -->\n.*?<!-- end -->`)

// render returns each generated file as the stored data would have it.
func render() (map[string]string, error) {
	var m measurements
	var runErr, historicErr error
	m.run, runErr = runfile.Load(runDir)
	m.historic, historicErr = runfile.Load(historicDir)
	if err := errors.Join(runErr, historicErr, load(peersFile, &m.peers), load(gateFile, &m.gate), load(recordsFile, &m.records)); err != nil {
		return nil, err
	}
	if failures := slices.Concat(m.run.Failures(), m.historic.Failures()); len(failures) > 0 || m.run.Partial || m.historic.Partial {
		return nil, fmt.Errorf("a published run must be whole, and without failures: %q", failures)
	}
	growth, err := report.GrowthChart(m.run).File()
	files, blocks := map[string]string{"docs/img/growth.svg": growth, recordsBFile: m.recordsBFile()}, m.blocks()
	for _, page := range []string{"README.md", "BENCHMARKS.md"} {
		text, readErr := os.ReadFile(page)
		err = errors.Join(err, readErr)
		files[page] = generatedBlock.ReplaceAllStringFunc(string(text), func(old string) string {
			name := generatedBlock.FindStringSubmatch(old)[1]
			if blocks[name] == "" {
				err = errors.Join(err, fmt.Errorf("%s asks for the unknown block %q", page, name))
			}
			return fmt.Sprintf("<!-- generated: %s -->\n%s<!-- end -->", name, blocks[name])
		})
	}
	return files, err
}

// WriteDocs rewrites the generated tables and charts.
func WriteDocs() error {
	files, err := render()
	if err != nil {
		return err
	}
	for name, text := range files {
		err = errors.Join(err, atomicfile.WriteBytes(name, []byte(text)))
	}
	return err
}
