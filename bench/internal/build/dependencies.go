package build

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// A Dependency is a package in a test binary.
type Dependency struct {
	ImportPath, Dir, Name, DefaultGODEBUG string
	Standard                              bool
	Module                                struct {
		Version, Dir, GoVersion string
		Replace                 *struct{ Version string }
	}
	Imports, GoFiles, EmbedFiles []string
	// The rest are not compiled as Go alone.
	CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles []string
}

// Path is the import path, without the mark of a variant for tests.
func (d Dependency) Path() string {
	path, _, _ := strings.Cut(d.ImportPath, " ")
	return path
}

// IsGenerated reports whether this is the main package that go test writes.
func (d Dependency) IsGenerated() bool {
	return d.Name == "main" && strings.HasSuffix(d.ImportPath, ".test")
}

// IsLocal reports whether the package's files can be edited: it is neither Go's own nor a download.
func (d Dependency) IsLocal() bool {
	isReplacedByFolder := d.Module.Replace != nil && d.Module.Replace.Version == ""
	isVendored := d.Module.Dir == ""
	return !d.Standard && !d.IsGenerated() && (d.Module.Version == "" || isReplacedByFolder || isVendored)
}

// ForeignFiles are those of assembly and C.
func (d Dependency) ForeignFiles() []string {
	return slices.Concat(d.CgoFiles, d.CFiles, d.CXXFiles, d.HFiles, d.SFiles, d.SysoFiles)
}

// Dependencies lists the packages of the test binary, each after those that it imports.
func (t *Tests) Dependencies(ctx context.Context) ([]Dependency, error) {
	const fields = "ImportPath,Dir,Name,DefaultGODEBUG,Standard,Module,Imports,GoFiles,EmbedFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles"
	args := slices.Concat([]string{"list", "-deps", "-test", "-buildvcs=false", "-json=" + fields}, t.listFlags(), []string{t.Package.ImportPath})
	output, err := t.Go(ctx, t.Target.Dir, t.Env, args...)
	if err != nil {
		return nil, err
	}
	return decodeAll[Dependency](output)
}

func decodeAll[T any](text string) (all []T, err error) {
	for decoder := json.NewDecoder(strings.NewReader(text)); err == nil && decoder.More(); {
		var next T
		err = decoder.Decode(&next)
		all = append(all, next)
	}
	return all, err
}

// listFlags are the build flags that go list knows too.
func (t Target) listFlags() []string {
	_, flags := valueOf(t.Flags, "vet")
	return flags
}

// Assembly compiles the test binary's packages, and writes the compiler's listing of some of them.
func (t *Tests) Assembly(ctx context.Context, paths []string, listing io.Writer) error {
	if own, _ := valueOf(slices.Concat(t.goFlags, t.Flags), "gcflags"); own != "" {
		return errors.New("the build has -gcflags of its own")
	}
	args := slices.Concat([]string{"list", "-export", "-test", "-buildvcs=false", "-f={{.Name}}"}, t.listFlags())
	for _, path := range paths {
		args = append(args, "-gcflags="+path+"=-S")
	}
	return t.Remarks(ctx, t.Target, listing, append(args, t.Package.ImportPath)...)
}

// GoVersion names the toolchain that builds the tests.
func (t *Tests) GoVersion(ctx context.Context) (string, error) {
	tc, err := t.toolchain(ctx, t.Target)
	return tc.version, err
}
