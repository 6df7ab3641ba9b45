package reach

import (
	"bufio"
	"crypto/sha256"
	"io"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// A symbol is a function or a datum.
type symbol struct {
	content    [sha256.Size]byte // its bytes, and where and how it refers to others
	size       string            // the first bytes of a type: its size and that of its pointers
	references []reference
	hasMethods bool
}

// A reference is a relocation, such as R_CALL, to another symbol.
type reference struct{ kind, target string }

// A program is the symbols of the local packages of a test binary, by name.
type program map[string]*symbol

var (
	// What the debugger is told of a variable has no name, and neither has the target of an indirect call. They must not meet.
	headLine      = lazy.Regexp(`^(.+) (S[A-Z_]+(?: [a-zA-Z]+)* size=\d+)`)
	referenceLine = lazy.Regexp(`^\trel (\S+) t=(\S+) (.*)([+-]\w+)$`)
)

// readListing reads the output of the compiler's -S, which goes like this:
//
//	# example/sums [example/sums.test]
//	example/sums.Sum STEXT size=23 args=0x8
//		0x0000 00000 (sum.go:5)	TEXT	example/sums.Sum(SB)
//		0x0000 31 c9 31 d2 eb 0d 48 89 cb 48 0f af c9 48 01 ca  1.1...H..H...H..
//		rel 12+4 t=R_CALL example/sums.square+0
func readListing(listing io.Reader) (program, error) {
	p, forTests := program{}, map[string]bool{}
	current, content, isForTests := new(symbol), sha256.New(), false
	scanner := bufio.NewScanner(listing)
	scanner.Buffer(nil, 1<<24)
	for scanner.Scan() {
		line := scanner.Text()
		switch {
		case strings.HasPrefix(line, "\t0x"):
			const offset, sixteenBytes = len("\t0x0000"), 16 * len(" ff")
			if isInstruction := strings.Contains(line[1:], "\t"); !isInstruction {
				_, _ = io.WriteString(content, line)
				if current.size == "" {
					current.size = line[offset:min(len(line), offset+sixteenBytes)]
				}
			}
		case strings.HasPrefix(line, "\t"):
			if match := referenceLine().FindStringSubmatch(line); match != nil {
				_, _ = io.WriteString(content, match[1]+match[2]+match[4])
				current.references = append(current.references, reference{match[2], match[3]})
				current.hasMethods = current.hasMethods || match[2] == "R_METHODOFF"
			}
		case strings.HasPrefix(line, "# "):
			isForTests = strings.HasSuffix(line, ".test]")
		default:
			content.Sum(current.content[:0])
			current, content = new(symbol), sha256.New()
			// A package may be listed twice, and the binary has the one that was built for its tests.
			if match := headLine().FindStringSubmatch(line); match != nil && (isForTests || !forTests[match[1]]) {
				_, _ = io.WriteString(content, match[2])
				if earlier := p[match[1]]; earlier != nil && forTests[match[1]] == isForTests {
					// A function and its wrapper for assembly share a name.
					_, _ = content.Write(earlier.content[:])
					current.references = earlier.references
				}
				p[match[1]], forTests[match[1]] = current, isForTests
			}
		}
	}
	content.Sum(current.content[:0])
	return p, scanner.Err()
}
