// Package checkpoint keeps the state of a long count in a folder.
//
// A record is one file: a header line with the format version and a hash of the job's name,
// the payload, and the CRC-32C of both. Records are replaced atomically, so a kill or a full
// disk leaves the previous one whole. A nil *Store keeps nothing.
package checkpoint

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tourbench/tourbench/internal/atomicfile"
)

const (
	magic       = "tourbench-checkpoint"
	version     = 1
	suffix      = ".ckpt"
	claimRecord = "job"
	// patience is how many times the cost of a save must pass before the next.
	patience = 10
)

// interval is the least time between saves.
const interval = time.Second

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// An Error says why a checkpoint folder cannot be used.
type Error struct{ Path, Reason string }

func (e *Error) Error() string { return fmt.Sprintf("checkpoint %s: %s", e.Path, e.Reason) }

// ErrOtherJob matches the Error for a folder that holds another count.
var ErrOtherJob = errors.New("it belongs to another board, strategy or shard; choose another folder")

// Is lets errors.Is find ErrOtherJob.
func (e *Error) Is(target error) bool {
	return target == ErrOtherJob && e.Reason == ErrOtherJob.Error()
}

// A Store is a locked checkpoint folder. It is not safe for concurrent use.
type Store struct {
	dir, job string
	lock     *os.File
	note     func(string)
	saved    time.Time
	cost     time.Duration // of the last save
	perByte  float64       // in nanoseconds: a guess, until a large save has been timed
}

// Open locks dir for the named job, creating it if need be. It tells note of resumed work and failed saves.
func Open(dir, job string, note func(string)) (*Store, error) {
	if note == nil {
		note = func(string) {}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, &Error{dir, atomicfile.Cause(err).Error()}
	}
	lock, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, &Error{dir, atomicfile.Cause(err).Error()}
	}
	if err := lockFile(lock); err != nil {
		_ = lock.Close()
		return nil, &Error{dir, explainLock(err)}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.Contains(name, suffix+".") && strings.HasSuffix(name, atomicfile.TempSuffix) {
			_ = os.Remove(filepath.Join(dir, name)) // left by a kill during a save
		}
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(job)))
	s := &Store{dir: dir, job: hash, lock: lock, note: note, saved: time.Now(), perByte: 1}
	// An empty record claims the folder, so that no other job can take it over before the first save.
	found, err := s.Load(claimRecord, func(io.Reader) error { return nil })
	if err != nil {
		s.Close()
		return nil, err
	}
	if !found {
		s.Save(claimRecord, func(io.Writer) error { return nil })
	}
	return s, nil
}

func explainLock(err error) string {
	if errors.Is(err, errHeld) {
		return "another run is using this folder; give each run its own"
	}
	const advice = "its file system cannot lock files (%v); mount it with locks, such as Lustre's flock option, or use a local folder"
	return fmt.Sprintf(advice, err)
}

// Has reports whether there is a record.
func (s *Store) Has(name string) bool {
	if s == nil {
		return false
	}
	_, err := os.Stat(s.path(name))
	return err == nil
}

// Close unlocks the folder.
func (s *Store) Close() {
	if s != nil {
		_ = s.lock.Close()
	}
}

// Due reports whether it is time to save a record of about size bytes.
func (s *Store) Due(size uint64) bool {
	if s == nil {
		return false
	}
	return time.Since(s.saved) >= max(interval, patience*s.cost, patience*time.Duration(s.perByte*float64(size)))
}

// Save replaces a record, and reports whether it did. A failure is only noted: the count is worth more than its checkpoint.
func (s *Store) Save(name string, fill func(io.Writer) error) bool {
	if s == nil {
		return false
	}
	began := time.Now()
	err := atomicfile.Write(s.path(name), func(file io.Writer) error {
		sum := crc32.New(castagnoli())
		w := io.MultiWriter(file, sum)
		if _, err := fmt.Fprintln(w, magic, version, s.job); err != nil {
			return err
		}
		if err := fill(w); err != nil {
			return err
		}
		return binary.Write(file, binary.BigEndian, sum.Sum32())
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		s.note(fmt.Sprintf("%v; the count goes on, and the previous checkpoint stands", err))
	}
	s.saved = time.Now()
	s.cost = s.saved.Sub(began)
	if info, statErr := os.Stat(s.path(name)); err == nil && statErr == nil && info.Size() > 1<<24 {
		s.perByte = float64(s.cost) / float64(info.Size())
	}
	return err == nil
}

// Load hands a record's payload to read, and reports whether there was one. What read saw
// may be used only if the error is nil, because the checksum comes last.
func (s *Store) Load(name string, read func(io.Reader) error) (bool, error) {
	if s == nil {
		return false, nil
	}
	file, err := os.Open(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, &Error{s.path(name), atomicfile.Cause(err).Error()}
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	sum := crc32.New(castagnoli())
	body := bufio.NewReader(io.TeeReader(io.LimitReader(file, info.Size()-crc32.Size), sum))
	header, _ := body.ReadSlice('\n')
	var format int
	var job string
	if _, err := fmt.Sscanf(string(header), magic+" %d %s\n", &format, &job); err != nil || format < 1 {
		return false, s.Damaged(name)
	}
	if format > version {
		return false, &Error{s.path(name), fmt.Sprintf("it has format %d and this version reads up to %d: upgrade to resume it", format, version)}
	}
	var readErr error
	if job == s.job {
		if readErr = read(body); errors.Is(readErr, context.Canceled) || errors.Is(readErr, context.DeadlineExceeded) {
			return false, readErr
		}
	}
	var stored uint32
	_, restErr := io.Copy(io.Discard, body)
	isWhole := restErr == nil && binary.Read(file, binary.BigEndian, &stored) == nil && stored == sum.Sum32()
	if !isWhole || readErr != nil {
		return false, s.Damaged(name)
	}
	if job != s.job {
		return false, &Error{s.dir, ErrOtherJob.Error()}
	}
	return true, nil
}

// Damaged returns the error for a record that cannot be right.
func (s *Store) Damaged(name string) error {
	return &Error{s.path(name), "the file is damaged; delete it to redo that part of the count"}
}

// Remove deletes a record that is no longer needed.
func (s *Store) Remove(name string) {
	if s != nil {
		_ = os.Remove(s.path(name))
	}
}

// Resumed tells the user where the count goes on from.
func (s *Store) Resumed(where string) { s.note("resuming from the checkpoint: " + where) }

func (s *Store) path(name string) string { return filepath.Join(s.dir, name+suffix) }

// SaveJSON is Save for a small record.
func SaveJSON[T any](s *Store, name string, record T) bool {
	return s.Save(name, func(w io.Writer) error { return json.NewEncoder(w).Encode(record) })
}

// LoadJSON is Load for a record that SaveJSON wrote.
func LoadJSON[T any](s *Store, name string, record *T) (bool, error) {
	return s.Load(name, func(r io.Reader) error { return json.NewDecoder(r).Decode(record) })
}
