package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
)

// measurements are all the stored data.
type measurements struct {
	run, historic    *stats.Figures
	defaultRun       *stats.Figures // what make bench gives
	peers, pathPeers experiment[*job]
	gate             experiment[gateTrial]
	cases            experiment[caseTrial]
	libraries        experiment[libraryTrial]
	planted          experiment[plantedTrial]
	competition      experiment[instanceTrial]
	repeat           experiment[repeatTrial]
	records          []computedTerm
}

func loadRun(dir string) (*stats.Figures, error) {
	run, err := store.Load(dir)
	if err != nil {
		return nil, err
	}
	if run.Partial || len(run.Failures()) > 0 {
		return nil, fmt.Errorf("%s: a published run must be whole, and without failures: %q", dir, run.Failures())
	}
	return stats.FiguresOf(run), nil
}

var generatedBlock = regexp.MustCompile(`(?s)<!-- generated: (\w+) -->\n.*?<!-- end -->`)

// render returns each generated file as the stored data would have it.
func render() (map[string]string, error) {
	var m measurements
	var runErr, defaultErr, historicErr error
	m.run, runErr = loadRun(runDir)
	m.defaultRun, defaultErr = loadRun(defaultDir)
	m.historic, historicErr = loadRun(historicDir)
	err := errors.Join(runErr, defaultErr, historicErr,
		load(peersFile, &m.peers), load(gateFile, &m.gate), load(casesFile, &m.cases), load(librariesFile, &m.libraries),
		load(pathPeersFile, &m.pathPeers), load(repeatFile, &m.repeat), load(recordsFile, &m.records),
		load(plantedFile, &m.planted), load(competitionFile, &m.competition))
	if err != nil {
		return nil, err
	}
	files, blocks := bFiles(m.records), m.blocks()
	var growth strings.Builder
	err = view.Growth(m.run).WriteSVG(&growth)
	files["docs/img/growth.svg"] = growth.String()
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

func writeDocs() error {
	files, err := render()
	if err != nil {
		return err
	}
	for name, text := range files {
		err = errors.Join(err, atomicfile.WriteBytes(name, []byte(text)))
	}
	return err
}
