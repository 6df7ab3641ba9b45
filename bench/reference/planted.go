package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A planting is a known change to a real library: a statement at the top of some of its functions.
type planting struct {
	library, pkg, pattern string
	// statements are by the text with which a function's declaration begins.
	statements map[string]string
}

var plantings = []planting{
	{"Masterminds/semver", "semver", "^Benchmark(NewConstraint|CheckVersion|NewVersion)", map[string]string{
		"func NewConstraint(":          "plantWork(600)",
		"func (cs Constraints) Check(": "plantWork(8)",
		"func NewVersion(":             "plantGarbage(256)",
	}},
	{"google/uuid", "uuid", "^Benchmark(Parse|ParseBadLength|ParseLen.*|UUIDs?_Strings?)$", map[string]string{
		"func Parse(":              "plantWork(8)",
		"func (uuid UUID) String(": "plantGarbage(16)",
	}},
	{"google/btree", "btree", "^BenchmarkGet", map[string]string{"func (t *BTreeG[T]) Get(": "plantWork(16)"}},
	{"shopspring/decimal", "decimal", "^BenchmarkDecimal_(Add|Sub)_", map[string]string{
		"func (d Decimal) Add(": "plantWork(12)",
		"func (d Decimal) Sub(": "plantGarbage(64)",
	}},
	// The allowances of package stats were chosen without these.
	{"go-chi/chi", "chi", "^BenchmarkTreeGet$|^BenchmarkMux$/./sup", map[string]string{"func (n *node) FindRoute(": "plantWork(40)"}},
	{"rs/zerolog", "zerolog", "^Benchmark(LogFields|LogArrayObject|ConsoleWriter)$", map[string]string{
		"func (e *Event) msg(": "plantUnsharedWork(100)",
	}},
	{"tidwall/buntdb", "buntdb", "^Benchmark_Get_1$", map[string]string{"func (tx *Tx) Get(": "plantWork(100)"}},
}

const plantedHelpers = `

var (
	plantedSum   uint64
	plantedBytes []byte
)

func plantWork(steps int) {
	x := plantedSum
	for i := 0; i < steps; i++ {
		x = x*6364136223846793005 + 1
	}
	plantedSum = x
}

func plantUnsharedWork(steps int) {
	x := plantedSum
	for i := 0; i < steps; i++ {
		x = x*6364136223846793005 + 1
	}
	if x == 0 {
		plantedSum++
	}
}

func plantGarbage(size int) { plantedBytes = make([]byte, size) }
`

// A plantedTrial is one library, under bench compare and then under go test.
type plantedTrial struct {
	Library    string                `json:"library"`
	Benchmarks map[string]plantedRow `json:"benchmarks"`
}

// A plantedRow has ratios of times, new over old.
type plantedRow struct {
	Ratio   float64   `json:"ratio"`
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
	Outcome string    `json:"outcome"`
	GoTest  []float64 `json:"go_test"`
}

// measurePlanted needs the clones that measureLibraries does, and leaves them as they are.
func measurePlanted(ctx context.Context, bench, folder string) error {
	return conduct(ctx, plantedFile, len(plantings), func(i int) (plantedTrial, error) {
		p := plantings[i]
		trial := plantedTrial{p.library, map[string]plantedRow{}}
		scratch, err := os.MkdirTemp("", "tourbench-planted-")
		if err != nil {
			return trial, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		sides := [2]string{filepath.Join(scratch, "old"), filepath.Join(scratch, "new")}
		for _, dir := range sides {
			if _, err := host.Output(ctx, folder, nil, "git", "clone", "--quiet", path.Base(p.library), dir); err != nil {
				return trial, fmt.Errorf("%s needs a clone of %s: %w", folder, p.library, err)
			}
		}
		if err := p.plantIn(sides[record.New]); err != nil {
			return trial, err
		}
		plain, err := newPlainRuns(ctx, sides, p.pattern)
		if err != nil {
			return trial, err
		}
		if err := plain.takePairs(ctx); err != nil {
			return trial, err
		}
		compared, err := runCompare(ctx, bench, sides[record.New], "HEAD", ".", "--all", "--package", ".", "--bench", p.pattern)
		if err != nil {
			return trial, err
		}
		err = plain.takePairs(ctx) // before and after, since the machine drifts
		for _, row := range compared.Rows {
			if row.Unit == record.TimeUnit {
				trial.Benchmarks[row.Name] = plantedRow{rounded(row.Ratio), rounded(row.Low), rounded(row.High), row.outcome(), plain.ratios[row.Name]}
			}
		}
		return trial, err
	})
}

func (p planting) plantIn(dir string) error {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return err
	}
	unplanted := maps.Clone(p.statements)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var planted strings.Builder
		for line := range strings.Lines(string(text)) {
			planted.WriteString(line)
			for declaration, statement := range p.statements {
				if strings.HasPrefix(line, declaration) {
					planted.WriteString(statement + "\n")
					delete(unplanted, declaration)
				}
			}
		}
		if err := os.WriteFile(file, []byte(planted.String()), 0o666); err != nil {
			return err
		}
	}
	if len(unplanted) > 0 {
		return fmt.Errorf("%s lacks %q", p.library, slices.Sorted(maps.Keys(unplanted)))
	}
	return os.WriteFile(filepath.Join(dir, "planted.go"), []byte("package "+p.pkg+plantedHelpers), 0o666)
}

// meanOf is the geometric mean, with Student's 95% interval. It shares no code with the intervals that it checks.
func meanOf(ratios []float64) stats.Estimate {
	var logs []float64
	for _, ratio := range ratios {
		logs = append(logs, math.Log(ratio))
	}
	n := float64(len(logs))
	mean, deviation := stat.MeanStdDev(logs, nil)
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdErr(deviation, n)
	return stats.Estimate{Value: math.Exp(mean), Low: math.Exp(mean - margin), High: math.Exp(mean + margin)}
}

func plantedTable(e experiment[plantedTrial]) string {
	t := human.Table{
		Header: []string{"library", "benchmarks", "changes, by go test", "our interval holds it", "the two intervals meet", "median difference"},
		Align:  "lrlrrr",
	}
	for _, trial := range e.Trials {
		var held, met int
		var changes, differences []float64
		for _, row := range trial.Benchmarks {
			plain := meanOf(row.GoTest)
			if row.Low <= plain.Value && plain.Value <= row.High {
				held++
			}
			if row.Low <= plain.High && plain.Low <= row.High {
				met++
			}
			changes = append(changes, plain.Value)
			differences = append(differences, math.Abs(row.Ratio/plain.Value-1))
		}
		extent := change(slices.Min(changes)) + " to " + change(slices.Max(changes))
		difference := fmt.Sprintf("%.1f%%", 100*stats.Median(differences))
		t.Add(trial.Library, strconv.Itoa(len(changes)), extent, strconv.Itoa(held), strconv.Itoa(met), difference)
	}
	return t.Markdown() + e.footnote()
}
