package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// A computedTerm is a term that lies beyond those that an OEIS entry lists, as this project computed it.
type computedTerm struct {
	Sequence string   `json:"sequence"`
	Index    int      `json:"index"`
	Term     string   `json:"term"`
	Command  string   `json:"command"`
	Seconds  float64  `json:"seconds"`
	Memory   uint64   `json:"memory"` // the peak, in bytes; 0 if it is not known
	CPU      string   `json:"cpu"`
	Checks   []string `json:"checks"`
}

// recordEntries gives the last index to compute, and the last that is in print, in a b-file or otherwise.
var recordEntries = []struct {
	id            string
	last, inPrint int
}{
	{"A120443", 19, 18}, {"A001184", 10, 8}, {"A000532", 24, 21}, {"A145157", 23, 15},
}

// computeRecords stores each record as soon as it has it, so that it can be stopped and run again.
func computeRecords(ctx context.Context, bench string) error {
	var records []computedTerm
	if err := load(recordsFile, &records); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range recordEntries {
		family, _ := known.FamilyOf(entry.id)
		for n := family.First + len(family.Terms); n <= entry.last; n++ {
			if slices.ContainsFunc(records, func(r computedTerm) bool { return r.Sequence == entry.id && r.Index == n }) {
				continue
			}
			r, err := computeRecord(ctx, bench, family, n)
			if err != nil {
				return err
			}
			log.Printf("%s(%d) = %s", r.Sequence, r.Index, r.Term)
			records = append(records, r)
			slices.SortFunc(records, func(a, b computedTerm) int { return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), a.Index-b.Index) })
			if err := save(recordsFile, records); err != nil {
				return err
			}
		}
	}
	return nil
}

func computeRecord(ctx context.Context, bench string, family known.Family, n int) (computedTerm, error) {
	b := family.Board(n)
	args := []string{"count", fmt.Sprintf("%dx%d", b.Rows, b.Cols), "--confirm"}
	if b.End != (tour.Cell{}) {
		args = append(args, "--end", b.End.String())
	}
	if family.AnyStart {
		args = append(args, "--start", "any")
	}
	checkpoint := filepath.Join("bin", fmt.Sprintf("checkpoint-%s-%d", family.ID, n)) // which git ignores
	cmd := host.Command(ctx, bench, slices.Concat(args, []string{"--checkpoint", checkpoint})...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	began := time.Now()
	err := host.Run(cmd)
	tours, isNumber := new(big.Int).SetString(strings.TrimSpace(output.String()), 10)
	if err != nil || !isNumber {
		return computedTerm{}, errors.Join(fmt.Errorf("bench %q gave no count", args), err)
	}
	return computedTerm{
		Sequence: family.ID, Index: n, Term: family.Term(n, tours).String(), Command: "bench " + strings.Join(args, " "),
		Seconds: secondsSince(began), Memory: peakMemory(cmd.ProcessState), CPU: cpuid.CPU.BrandName,
		Checks: []string{"lies within the proved bounds of the pass in floating point", "agrees with a spare modulus"},
	}, os.RemoveAll(checkpoint)
}

// reproduceHash is the largest outside check that there is.
func reproduceHash(ctx context.Context, bench string) error {
	const id = "A000532"
	want, terms, _ := known.BFileSHA256(id)
	cmd, hash := host.Command(ctx, bench, "sequence", id, "--terms", strconv.Itoa(terms)), sha256.New()
	cmd.Stdout, cmd.Stderr = hash, os.Stderr
	if err := host.Run(cmd); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%d terms of %s have the hash %s, and the published b-file has %s", terms, id, got, want)
	}
	log.Printf("%d terms of %s have the hash of the published b-file, %s", terms, id, want)
	return nil
}

// bFiles returns a whole b-file for each entry, by its name. A comment stands before each kind of computed term.
func bFiles(records []computedTerm) map[string]string {
	files := map[string]string{}
	for _, entry := range recordEntries {
		listed, _ := known.Lookup(entry.id)
		lines := []string{"# " + entry.id + ": " + listed.Description, "# Listed in the OEIS (CC BY-SA 4.0): " + listed.Credit}
		for i, term := range listed.Terms {
			lines = append(lines, fmt.Sprint(listed.First+i, " ", term))
		}
		for _, r := range records {
			switch {
			case r.Sequence != entry.id:
				continue
			case r.Index == entry.inPrint+1:
				lines = append(lines, "# Computed by tourbench, and not found in print. records.json has the command and the checks.")
			case r.Index == listed.First+len(listed.Terms):
				lines = append(lines, "# Computed by tourbench. The entry's own b-file reaches this far.")
			}
			lines = append(lines, fmt.Sprint(r.Index, " ", r.Term))
		}
		files[fmt.Sprintf("%s/b%s.txt", recordsDir, entry.id[1:])] = strings.Join(lines, "\n") + "\n"
	}
	return files
}

// recordsTable shows the terms that were not found in print.
func recordsTable(records []computedTerm) string {
	t := human.Table{Header: []string{"entry", "board", "term, as computed here", "time", "memory"}, Align: "lllrr"}
	for _, entry := range slices.Backward(recordEntries) {
		for _, r := range records {
			if r.Sequence != entry.id || r.Index <= entry.inPrint {
				continue
			}
			board, peak := strings.Fields(r.Command)[2], "-"
			if r.Memory > 0 {
				peak = memory.Format(r.Memory)
			}
			t.Add(fmt.Sprintf("%s(%d)", r.Sequence, r.Index), board, r.Term, human.Seconds(r.Seconds), peak)
		}
	}
	return t.Markdown()
}
