package build

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// Mentions are the names of files and folders that a checkout's source has in it. They say what it can need.
type Mentions struct {
	imported   map[string]bool
	directives nameSet // go:embed and cgo
	tests      nameSet // strings in code that imports package testing, and the words of any preparation
}

type nameSet map[string]bool

var nameInText = lazy.Regexp(`[\pL\pN_.*+@-]*[\pL\pN][\pL\pN_.*+@-]*`)

func (names nameSet) add(text string) {
	for _, name := range nameInText().FindAllString(text, -1) {
		names[name] = true
	}
}

func (names nameSet) has(name string) bool {
	for pattern := range names {
		if matches, _ := path.Match(pattern, name); matches { // nameInText lets no bad pattern through
			return true
		}
	}
	return false
}

// ByTests reports whether a benchmark may open a file or a folder of some name.
func (m Mentions) ByTests(name string) bool { return m.tests.has(name) }

func (m Mentions) byDirectives(name string) bool { return m.directives.has(name) }

var (
	directive = lazy.Regexp(`(?m)^\s*(?://go:embed|(?://\s*)?#(?:cgo.*:|include\s*"))(.*)`)
	script    = lazy.Regexp(`(?i)\.(sh|mk)$|^(gnu)?makefile$`)
)

// MentionsIn reads the Go files under a folder. With a command to prepare it, it reads that and the scripts too.
func MentionsIn(top, prepare string) (Mentions, error) {
	m := Mentions{imported: map[string]bool{}, directives: nameSet{}, tests: nameSet{}}
	m.tests.add(prepare)
	return m, filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		isGo := filepath.Ext(file) == ".go"
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "vendor" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !isGo && (prepare == "" || !script().MatchString(entry.Name())):
			return nil
		}
		source, err := os.ReadFile(file)
		if isGo {
			m.addGo(source, prepare != "")
		} else {
			m.tests.add(string(source))
		}
		return err
	})
}

func (m Mentions) addGo(source []byte, generates bool) {
	for _, match := range directive().FindAllSubmatch(source, -1) {
		m.directives.add(string(match[1]))
	}
	files := token.NewFileSet()
	heading, err := parser.ParseFile(files, "", source, parser.ImportsOnly)
	if err != nil { // it will not build either
		return
	}
	isTest, importsEnd := false, 0
	for _, spec := range heading.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		for part := range strings.SplitSeq(imported, "/") {
			m.imported[part] = true
		}
		isTest, importsEnd = isTest || imported == "testing", files.PositionFor(spec.End(), false).Offset
	}
	if !isTest && !generates {
		return
	}
	var s scanner.Scanner
	rest := source[importsEnd:]
	s.Init(files.AddFile("", -1, len(rest)), rest, nil, scanner.ScanComments)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		isPath := kind == token.STRING && isTest && !strings.ContainsAny(text, " \n")
		if isPath || generates && strings.HasPrefix(text, "//go:generate") {
			m.tests.add(text)
		}
	}
}
