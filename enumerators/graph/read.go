package graph

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/lazy"
	"github.com/tourbench/tourbench/internal/memory"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 64 << 20

// A File is a graph as a file gives it.
type File struct {
	Graph
	// DirectedBy says why the file's edges seem to have directions, which Graph has lost. It is empty if they have none.
	DirectedBy string
	// A DIMACS file may also state two ends, and a greatest length.
	Start, End int
	MaxLength  int // NoLimit if it states none
}

// A format is a way to write one graph. One of its extensions or its signature selects it.
type format struct {
	extensions []string
	signature  func() *regexp.Regexp
	expansion  int // at most so many bytes of memory for each of its text
	read       func(text string) (File, error)
}

var formats = []format{
	{[]string{".mtx"}, matrixMarketSignature, 20, readMatrixMarket},
	{[]string{".graphml"}, graphMLSignature, 20, readGraphML},
	{[]string{".gml"}, lazy.Regexp(`(?m)^\s*graph\s*\[`), 1, refuseGML},
	{[]string{".col", ".dimacs"}, problemLine, 20, readDIMACS},
	{[]string{".hcp"}, hcpSignature, 20, readHCP},
	{[]string{".dot", ".gv"}, dotSignature, 80, readDOT},
}

var edgeListFormat = format{expansion: 60, read: readEdgeList}

func refuseGML(string) (File, error) {
	return File{}, errors.New("GML is not read: save the graph as GraphML, or as an edge list")
}

func formatOf(extension, text string) format {
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f
		}
	}
	// Every signature has a letter. Most large edge lists have none after their heading, and searching the rest would take longer than reading it.
	const afterLastLetter = 1 << 10
	text = text[:min(len(text), strings.LastIndexFunc(text, unicode.IsLetter)+afterLastLetter)]
	for _, f := range formats {
		if f.signature().MatchString(text) {
			return f
		}
	}
	return edgeListFormat
}

// ReadAll yields each graph of a file, of which only graph6 and sparse6 can have several. The name of the file or
// its text gives the format: one of those two, DIMACS, TSPLIB's HCP, DOT, GraphML, Matrix Market, or else an edge list.
// It keeps within so many bytes of memory, unless that is 0. An error, if there is one, comes last.
func ReadAll(r io.Reader, name string, memoryLimit uint64) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		extension := strings.ToLower(filepath.Ext(name))
		decoded := bufio.NewReader(textfile.Decode(r))
		opening, err := firstLines(decoded)
		whole := io.MultiReader(strings.NewReader(opening), decoded)
		isGraph6 := graph6Signature().MatchString(opening) && !dotSignature().MatchString(opening)
		switch {
		case err != nil:
			yield(File{}, atomicfile.Cause(err))
		case extension == ".g6" || extension == ".s6" || isGraph6:
			readGraph6(whole)(yield)
		default:
			yield(readOne(whole, extension, memoryLimit))
		}
	}
}

// firstLines returns as much as tells graph6 from the other formats: up to the second line that is not blank.
func firstLines(r *bufio.Reader) (string, error) {
	var opening strings.Builder
	for filled := 0; filled < 2 && opening.Len() <= maxFile; {
		line, err := r.ReadSlice('\n')
		opening.Write(line)
		switch {
		case errors.Is(err, io.EOF):
			return opening.String(), nil
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return "", err
		case strings.TrimSpace(string(line)) != "":
			filled++
		}
	}
	return opening.String(), nil
}

func readOne(r io.Reader, extension string, memoryLimit uint64) (File, error) {
	const copies = 5 // that decoding makes
	most := int64(maxFile)
	if memoryLimit > 0 {
		most = int64(min(memoryLimit/copies, maxFile))
	}
	text, err := textfile.Read(r, most)
	if err != nil && most < maxFile {
		err = fmt.Errorf("%w, which is what fits the memory that it may use", err)
	}
	if err != nil {
		return File{}, err
	}
	f := formatOf(extension, text)
	if err := memory.Check(float64(f.expansion)*float64(len(text)), memoryLimit); err != nil {
		return File{}, err
	}
	return f.read(text)
}

// lines yields those that are not blank, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}
