package graph

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/internal/memory"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 64 << 20

// A File is a graph as a file gives it.
type File struct {
	Graph
	Warnings []string // of what was passed over or had to be guessed

	// A DIMACS file may also state two ends, and a greatest length.
	Start, End int
	MaxLength  int // NoLimit if it states none
}

// A format is a way to write graphs. One of its extensions or its signature selects it.
type format struct {
	extensions []string
	signature  *regexp.Regexp
	expansion  int // at most so many bytes of memory for each of its text
	read       func(text string) iter.Seq2[File, error]
}

var formats = []format{
	{[]string{".g6", ".s6"}, graph6Signature, 8, readGraph6},
	{[]string{".col", ".dimacs"}, problemLine, 20, one(readDIMACS)},
	{[]string{".hcp"}, hcpSignature, 20, one(readHCP)},
	{[]string{".dot", ".gv"}, dotSignature, 80, one(readDOT)},
}

var edgeListFormat = format{expansion: 40, read: one(readEdgeList)}

func one(read func(text string) (File, error)) func(string) iter.Seq2[File, error] {
	return func(text string) iter.Seq2[File, error] {
		return func(yield func(File, error) bool) { yield(read(text)) }
	}
}

func formatOf(name, text string) format {
	extension := strings.ToLower(filepath.Ext(name))
	for _, f := range formats {
		for _, own := range f.extensions {
			if own == extension {
				return f
			}
		}
	}
	for _, f := range formats {
		if f.signature.MatchString(text) {
			return f
		}
	}
	return edgeListFormat
}

// ReadAll yields each graph of a file, of which only graph6 and sparse6 can have several. The name of the file or
// its text gives the format: DIMACS, TSPLIB's HCP, DOT, one of those two, or else an edge list.
// It keeps within so many bytes of memory, unless that is 0. An error, if there is one, comes last.
func ReadAll(r io.Reader, name string, memoryLimit uint64) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		const copies = 5 // that decoding makes
		most := int64(maxFile)
		if memoryLimit > 0 {
			most = int64(min(memoryLimit/copies, maxFile))
		}
		text, err := textfile.Read(r, most)
		if err != nil && most < maxFile {
			err = fmt.Errorf("%w, which is what fits the memory that it may use", err)
		}
		f := formatOf(name, text)
		if err == nil {
			err = memory.Check(float64(f.expansion)*float64(len(text)), memoryLimit)
		}
		if err != nil {
			yield(File{}, err)
			return
		}
		for file, err := range f.read(text) {
			if !yield(file, err) || err != nil {
				return
			}
		}
	}
}

// Read reads a file with one graph, in any format of [ReadAll]. Warnings name what was passed over, such as loops.
func Read(r io.Reader, name string) (g Graph, warnings []string, err error) {
	var files []File
	for file, err := range ReadAll(r, name, 0) {
		if err != nil {
			return Graph{}, nil, err
		}
		if files = append(files, file); len(files) > 1 {
			return Graph{}, nil, errors.New("it has a second graph: give each its own file")
		}
	}
	file := files[0]
	if file.MaxLength != NoLimit || file.Start != Anywhere {
		file.Warnings = append(file.Warnings, "its length and its ends are ignored")
	}
	return file.Graph, file.Warnings, nil
}

// Open reads a graph file, or standard input for -. Its errors name the file.
func Open(argument string) (g Graph, warnings []string, err error) {
	input, name, err := textfile.Open(argument)
	if err != nil {
		return g, nil, err
	}
	defer func() { _ = input.Close() }()
	if g, warnings, err = Read(input, argument); err != nil {
		return Graph{}, nil, fmt.Errorf("%s: %w", name, err)
	}
	return g, warnings, nil
}

// lines yields those that are not blank, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.TrimSpace(line); line != "" && !yield(number, line) {
				return
			}
		}
	}
}

func onLine(number int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", number, fmt.Errorf(format, args...))
}
