// Package textfile reads text however it was saved: UTF-8 or UTF-16, with any line ending.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/memory"
)

var tidy = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// isPadding is true of the NULs in UTF-16 that has no mark, of the Ctrl-Z that ends a DOS file, and of marks in joined files.
func isPadding(r rune) bool { return r == 0 || r == 0x1a || r == 0xfeff }

// Read returns the text as UTF-8 with LF line ends. It refuses more than limit bytes.
func Read(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", atomicfile.Cause(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("the file is larger than the limit of %s", memory.Format(uint64(limit)))
	}
	decoder := transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), runes.Remove(runes.Predicate(isPadding)))
	data, _, err = transform.Bytes(decoder, data)
	return tidy.Replace(string(data)), err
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
