package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/testenv"
)

// TestMain puts this binary on the PATH as bench.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"bench": main}) }

func root(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestScripts(t *testing.T) {
	testenv.Tool(t, "bench")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root(t))
			env.Setenv("HOME", env.WorkDir)
			for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
				value, _ := exec.Command("go", "env", name).Output()
				env.Setenv(name, strings.TrimSpace(string(value)))
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			_, err := exec.LookPath(strings.TrimPrefix(condition, "has:"))
			if os.Getenv("CI") != "" {
				return err == nil, err
			}
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS PROGRAM ARGUMENTS...
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitStatus(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}

func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -2
	}
	return 0
}

// run runs bench in dir.
func run(t *testing.T, dir string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(testenv.Tool(t, "bench"), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	status = exitStatus(cmd.Run())
	return out.String(), errs.String(), status
}

func TestBadInputGetsOneLine(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bad"), []byte("..\n.?\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"count 0x5":                             "at least one row",
		"count -3x4":                            "at least one row",
		"count axb":                             "neither a board size",
		"count 99999x99999":                     "too large",
		"count 30x30":                           "of memory",
		"count 40x40":                           "petabytes",
		"count 17 --memory 32MiB":               "may use 32 MiB",
		"count 5 --memory lots":                 "not a size",
		"count":                                 "takes one board",
		"count bad":                             "bad: line 2, column 2",
		"count .":                               "directory",
		"count 5 --strategy quantum":            "bench list",
		"count 5 --strategy pruned --start 3,3": "try frontier",
		"count 5 --closed --end 1,2":            "no fixed end",
		"count 5 --start 6,1":                   "outside",
		"count 5 --start 0,0":                   "counted from 1",
		"count 5 --threads 0":                   "whole number",
		"count 5 --shard 4/3":                   "K from 1 to N",
		"count 5 --shard 1/2 --strategy frontier-map": "no shards",
		"count 5 --checkpoint bad/dir":                "not a directory",
		"merge bad":                                   "not the output",
		"tours 3x3 --closed --sample 1":               "no tour",
		"tours 3 --image a.gif":                       ".svg or .png",
		"tours 30 --sample 1":                         "of memory",
		"sequence A000045":                            "not a sequence",
		"sequence A145157 --terms 1000000":            "ask for fewer",
		"sequence A145157 --terms 40":                 "petabytes",
		"sequence --rows 3 --closed --end far":        "only one of",
		"sequence A046995 --closed":                   "need --rows",
		"count 5 --piece dragon":                      "not a piece",
		"count 5 --piece knight --strategy pruned":    "graph-sweep",
		"count 5 --piece knight --shard 1/2":          "plain grid",
		"count 5 --piece knight --confirm":            "no moduli",
		"count 40 --piece knight":                     "at most",
		"count 5 --by-end --closed":                   "no --closed",
		"count 5 --image a.svg":                       "--by-end",
		"count --graph bad":                           "line 1",
		"walk --target prefer-prime":                  "knight",
		"sequence --rows 3 --terms 900000":            "too large",
		"recurrence --rows 40":                        "1 to 12 rows",
		"recurrence --rows 4 --terms 12":              "too few terms",
		"walk A000045":                                "no walk",
		"walk --start 1000000000000001":               "10^15",
		"walk --piece pawn":                           "queen, rook",
		"walk --piece free --terms 2000000000":        "10^9 terms",
		"walk --image bad/dir/a.png":                  "cannot write",
		"survey --starts 9..1":                        "not a range",
		"run --out bad/dir":                           "cannot use the folder",
		"run --strategy pruned --baseline naive":      "baseline",
		"run --board 9x9 --strategy batch":            "at most 64 cells",
		"run --exec pruned=true":                      "taken",
		"run --strategy batch:batch=7":                "must be one of",
		"profile pruned --http 0.0.0.0:0":             "not a loopback",
		"profile queen-sieve --board 5x5":             "can run 5x5",
		"report .":                                    "run.json",
		"compare bad bad":                             "no benchmark results",
		"compare bad bad --threshold 0.05":            "percentage",
		"tune pruned":                                 "needs the",
		"verify --strategy quantum":                   "bench list",
		"frobnicate":                                  "unknown command",
	} {
		stdout, stderr, status := run(t, dir, strings.Fields(command)...)
		if status != console.ExitBadInput || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("bench %s: status %d, stdout %q, stderr %q; want %q", command, status, stdout, stderr, want)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("refusals left files behind: %v", left)
	}
}

func TestBFilesMatchThePublishedOnes(t *testing.T) {
	for id, ending := range map[string]string{"A046994": "", "A046995": "", "A145156": "", "A160240": "", "A316667": "", "A330979": "\n"} {
		stdout, stderr, _ := run(t, "", "sequence", id)
		if want, _, _ := known.BFileSHA256(id); fmt.Sprintf("%x", sha256.Sum256([]byte(stdout+ending))) != want {
			t.Errorf("%s differs: %.200s%s", id, stdout, stderr)
		}
	}
}

func TestEveryEntryBeginsAsItIsListed(t *testing.T) {
	for _, f := range known.Families() {
		terms, want := max(2, f.Reach*2/3), ""
		for i, term := range f.Terms[:terms] {
			want += fmt.Sprintln(f.First+i, term)
		}
		if stdout, stderr, _ := run(t, "", "sequence", f.ID, "--terms", strconv.Itoa(terms)); stdout != want {
			t.Errorf("%s differs: %.200s%s", f.ID, stdout, stderr)
		}
	}
}
