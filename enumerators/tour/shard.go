package tour

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/textfile"
)

// shardFormat is the version of a Shard's stored form.
const shardFormat = 1

// A Shard is one of N independent parts of a count, in the form in which it is stored as JSON.
// A search deals out subtrees, and the frontier sweep deals out moduli.
type Shard struct {
	Format   int    `json:"format"`
	Board    string `json:"board"` // as Board.String gives it
	Closed   bool   `json:"closed,omitempty"`
	Strategy string `json:"strategy"`
	K        int    `json:"shard"`
	N        int    `json:"shards"`
	Idle     bool   `json:"idle"` // there was nothing for it to do
	Work     uint64 `json:"work"`

	Paths string `json:"paths,omitempty"` // a search: the tours found, a closed one in each direction

	Low      string   `json:"low,omitempty"` // a sweep: bounds on the count
	High     string   `json:"high,omitempty"`
	Residues []string `json:"residues,omitempty"` // modulo the primes K, K+N, ... of those below 2^63, descending
	Confirm  bool     `json:"confirm,omitempty"`

	Checksum string `json:"checksum"`
}

func (s Shard) checksum() string {
	text := fmt.Sprintln(s.Format, s.Board, s.Closed, s.Strategy, s.K, s.N, s.Idle, s.Work, s.Paths, s.Low, s.High, s.Residues, s.Confirm)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

type sharder interface {
	shard(ctx context.Context, b Board, o Options, into *Shard) error
}

// HasShards reports whether [CountShard] takes a strategy.
func HasShards(s Strategy) bool {
	_, has := s.(sharder)
	return has
}

// CountShard does part k of n, counted from 1. Every built-in strategy but frontier-map has shards.
func CountShard(ctx context.Context, s Strategy, b Board, o Options, k, n int) (Shard, error) {
	if k < 1 || k > n {
		return Shard{}, fmt.Errorf("there is no shard %d of %d: shards are numbered from 1", k, n)
	}
	name := s.Info().Name
	parts, ok := s.(sharder)
	if !ok {
		if err := b.Validate(); err != nil {
			return Shard{}, err
		}
		return Shard{}, &UnsupportedError{name, b, "it has no shards", recommend(FastestSharded(b), name, b, o.Memory)}
	}
	shard := Shard{Format: shardFormat, Board: b.String(), Closed: b.Closed, Strategy: name, K: k, N: n}
	if err := parts.shard(ctx, b, o, &shard); err != nil {
		return Shard{}, err
	}
	shard.Checksum = shard.checksum()
	return shard, nil
}

// maxShardFile is room for a hundred thousand shards.
const maxShardFile = 32 << 20

// ReadShards reads one or more shards, stored one after another as JSON.
func ReadShards(r io.Reader) ([]Shard, error) {
	text, err := textfile.Read(r, maxShardFile)
	if err != nil {
		return nil, err
	}
	var shards []Shard
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var s Shard
		switch err := decoder.Decode(&s); {
		case s.Format > shardFormat:
			return nil, s.tooNew()
		case errors.Is(err, io.EOF) && len(shards) > 0:
			return shards, nil
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errors.New("it is empty or cut short: did that shard finish?")
		case err != nil || s.Format < 1:
			return nil, errors.New("it is not the output of bench count --shard")
		}
		shards = append(shards, s)
	}
}

func (s Shard) tooNew() error {
	return fmt.Errorf("the shard has format %d and this version reads up to %d: upgrade to merge it", s.Format, shardFormat)
}

// ErrInconsistent means that the parts of a count contradict each other, though each looks whole.
var ErrInconsistent = sweep.ErrInconsistent

// Merge combines all the shards of one count. It refuses any that are missing, repeated, damaged or of another count.
func Merge(shards []Shard) (Result, error) {
	if len(shards) == 0 {
		return Result{}, errors.New("there are no shards to merge")
	}
	shards = slices.SortedFunc(slices.Values(shards), func(a, b Shard) int { return cmp.Compare(a.K, b.K) })
	first := shards[0]
	for i, s := range shards {
		switch {
		case s.Format > shardFormat:
			return Result{}, s.tooNew()
		case s.Checksum != s.checksum() || s.K < 1 || s.K > s.N:
			return Result{}, fmt.Errorf("shard %d/%d is damaged: its checksum does not match", s.K, s.N)
		case s.Board != first.Board || s.Strategy != first.Strategy || s.N != first.N || s.Confirm != first.Confirm:
			return Result{}, fmt.Errorf("mismatched shards: %s and %s", first.describe(), s.describe())
		case s.Low != first.Low || s.High != first.High:
			return Result{}, fmt.Errorf("shards %d and %d: %w", first.K, s.K, ErrInconsistent)
		case i > 0 && s.K == shards[i-1].K:
			return Result{}, fmt.Errorf("shard %d/%d is repeated", s.K, s.N)
		}
	}
	if len(shards) < first.N {
		missing := 1
		for missing <= len(shards) && shards[missing-1].K == missing {
			missing++
		}
		return Result{}, fmt.Errorf("shard %d/%d is missing (%d missing in all)", missing, first.N, first.N-len(shards))
	}
	combine := sumPaths
	if first.Low != "" {
		combine = combineResidues
	}
	tours, err := combine(shards)
	result := Result{Tours: tours}
	for _, s := range shards {
		result.Work += s.Work
	}
	return result, err
}

func (s Shard) describe() string {
	text := fmt.Sprintf("%d/%d of %.60q by %q", s.K, s.N, s.Board, s.Strategy)
	if s.Confirm {
		text += " with a spare modulus"
	}
	return text
}

func sumPaths(shards []Shard) (*big.Int, error) {
	total := new(big.Int)
	for _, s := range shards {
		paths, ok := new(big.Int).SetString(s.Paths, 10)
		if !ok || paths.Sign() < 0 {
			return nil, fmt.Errorf("shard %d/%d has no count", s.K, s.N)
		}
		total.Add(total, paths)
	}
	if shards[0].Closed {
		total.Rsh(total, 1)
	}
	return total, nil
}

func combineResidues(shards []Shard) (*big.Int, error) {
	low, lowOK := new(big.Int).SetString(shards[0].Low, 10)
	high, highOK := new(big.Int).SetString(shards[0].High, 10)
	if !lowOK || !highOK {
		return nil, errors.New("the shards have no bounds")
	}
	var residues []uint64
	for i := 0; i/len(shards) < len(shards[i%len(shards)].Residues); i++ {
		residue, err := strconv.ParseUint(shards[i%len(shards)].Residues[i/len(shards)], 10, 64)
		if err != nil {
			return nil, fmt.Errorf("shard %d has a residue that is not a number", i%len(shards)+1)
		}
		residues = append(residues, residue)
	}
	return sweep.Reconstruct(sweep.Interval{Low: low, High: high}, residues)
}
