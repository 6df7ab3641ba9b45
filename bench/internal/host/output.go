package host

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

// A Log keeps both ends of what a program prints. A crash names its cause at the start of a long dump, which may follow much else.
type Log struct{ text []byte }

func (l *Log) Write(data []byte) (int, error) {
	const most = 4 << 20
	l.text = append(l.text, data...)
	if len(l.text) > most {
		l.text = append(l.text[:most/4], l.text[len(l.text)-most/4:]...)
	}
	return len(data), nil
}

func (l *Log) String() string { return string(l.text) }

var crashLine = regexp.MustCompile(`(?m)(^|\t)(panic: |fatal error: |flag provided but not defined|invalid value ).*`)

// Cause says in a line why the program ended, if it printed anything.
func (l *Log) Cause() string {
	const lastWords = 150
	ending := strings.ToValidUTF8(string(l.text[max(0, len(l.text)-lastWords):]), "")
	return human.Line(cmp.Or(string(crashLine.Find(l.text)), ending))
}
