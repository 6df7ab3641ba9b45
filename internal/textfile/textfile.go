// Package textfile reads text however it was saved: UTF-8 or UTF-16, with any line ending.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/memory"
)

var tidy = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "")

// Read returns the text as UTF-8 with LF line ends. It refuses more than limit bytes.
func Read(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", atomicfile.Cause(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("the file is larger than the limit of %s", memory.Format(uint64(limit)))
	}
	unmarked := unicode.UTF8
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		unmarked = charmap.Windows1252
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data); err != nil {
		return "", err
	}
	// DOS tools end a file with Ctrl-Z.
	return tidy.Replace(string(bytes.TrimSuffix(data, []byte{0x1a}))), nil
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
