package reach

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/build"
)

// A inputs is what went into a test binary. Its maps give a fingerprint for each name.
type inputs struct {
	local  []string          // the packages whose listing is needed
	source map[string]string // their Go files
	opaque map[string]string // whatever the listing cannot account for

	files            map[string]bool // that are compiled or embedded
	runsPrograms     bool            // a local package imports os/exec
	interfaceMethods map[string]bool // that the local packages declare
}

// standardMethods are those that the standard library looks for in a value of any type.
var standardMethods = strings.Fields(`String GoString Error Format Unwrap Is As LogValue Scan Value Read Write Close ReadFrom WriteTo
	MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML GobEncode GobDecode IsZero`)

func describe(ctx context.Context, tests *build.Tests) (inputs, error) {
	b := inputs{source: map[string]string{}, opaque: map[string]string{}, files: map[string]bool{}, interfaceMethods: map[string]bool{}}
	packages, err := tests.Dependencies(ctx)
	if err != nil {
		return b, err
	}
	if b.opaque["the version of Go"], err = tests.GoVersion(ctx); err != nil {
		return b, err
	}
	b.opaque["the package's path"] = tests.Package.ImportPath
	isListed := map[string]bool{}
	for _, p := range packages {
		switch {
		case p.IsGenerated():
			b.opaque["the default of GODEBUG"] = p.DefaultGODEBUG
			continue
		case p.IsLocal():
			b.runsPrograms = b.runsPrograms || slices.Contains(p.Imports, "os/exec")
			if err := b.addLocal(p); err != nil {
				return b, err
			}
		case !p.Standard:
			b.opaque["the dependency "+p.Path()] = p.Dir // which holds its version
		}
		// A download that imports a local package may have inlined it.
		if p.IsLocal() || slices.ContainsFunc(p.Imports, func(path string) bool { return isListed[path] }) {
			isListed[p.ImportPath] = true
			b.local = append(b.local, p.Path())
		}
	}
	return b, nil
}

func (b inputs) addLocal(p build.Dependency) error {
	add := func(into map[string]string, names []string) error {
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			b.files[filepath.Join(p.Dir, name)] = true
			b.addInterfaces(name, data)
			into[shortName(p.Path())+"/"+name] += fmt.Sprintf("%x", sha256.Sum256(data))
		}
		return nil
	}
	opaque := slices.Concat(p.EmbedFiles, p.ForeignFiles())
	if len(p.ForeignFiles()) > 0 { // they can call the package's Go, and read its data
		opaque = append(opaque, slices.DeleteFunc(slices.Clone(p.GoFiles), isTestFile)...)
	}
	b.source["the language of "+p.Path()] = p.Module.GoVersion
	if err := add(b.opaque, opaque); err != nil {
		return err
	}
	return add(b.source, p.GoFiles)
}

func (b inputs) addInterfaces(name string, source []byte) {
	if filepath.Ext(name) != ".go" || !bytes.Contains(source, []byte("interface")) {
		return
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil { // it will not build either
		return
	}
	for node := range ast.Preorder(file) {
		if declared, ok := node.(*ast.InterfaceType); ok {
			for _, method := range declared.Methods.List {
				for _, name := range method.Names {
					b.interfaceMethods[name.Name] = true
				}
			}
		}
	}
}

func isTestFile(name string) bool {
	matched, _ := filepath.Match("*_test.go", name) // the pattern is good
	return matched
}

// firstDifference says what changed first, or is empty.
func firstDifference(before, after map[string]string) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before))) {
		if before[name] != after[name] {
			return name + " changed"
		}
	}
	return ""
}
