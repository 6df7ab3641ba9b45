// Package textfile reads text files: UTF-16 if a byte-order mark says so, and otherwise the bytes as they are.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/memory"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode heeds a byte-order mark. It changes nothing else, so names in any encoding stay distinct.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns the decoded text, with LF line ends. It refuses more than limit bytes.
func Read(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), limit+1))
	if err != nil {
		return "", atomicfile.Cause(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("the file is larger than the limit of %s", memory.Format(uint64(limit)))
	}
	return lineEnds.Replace(string(data)), nil
}

// ReadFile is Read for a named file. Its errors name the file.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, atomicfile.Cause(err))
	}
	defer func() { _ = file.Close() }()
	text, err := Read(file, limit)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Open opens a file, or standard input for -, and returns the name to use in messages.
func Open(argument string) (io.ReadCloser, string, error) {
	if argument == "-" {
		return io.NopCloser(os.Stdin), "standard input", nil
	}
	file, err := os.Open(argument)
	return file, argument, err
}
