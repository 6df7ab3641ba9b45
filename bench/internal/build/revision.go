package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/internal/human"
)

// A Repository is the git repository round a module. Nothing here touches its working tree or its index.
type Repository struct {
	top    string
	module string // from the top
}

// git runs git without the variables that a hook inherits, which would point it at the wrong tree or index.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var output, complaints strings.Builder
	cmd := host.Command(ctx, "git", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &complaints
	cmd.Env = append(slices.DeleteFunc(cmd.Env, hookVariable.MatchString), env...)
	if err := host.Run(ctx, cmd); err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("git %s: %w: %s", args[0], err, human.Line(complaints.String())))
	}
	return strings.TrimSpace(output.String()), nil
}

var hookVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)=`)

// OpenRepository finds the repository that holds a module's root.
func OpenRepository(ctx context.Context, root string) (*Repository, error) {
	top, topErr := git(ctx, root, nil, "rev-parse", "--show-toplevel")
	module, moduleErr := git(ctx, root, nil, "rev-parse", "--show-prefix")
	if err := cmp.Or(topErr, moduleErr); err != nil {
		return nil, fmt.Errorf("comparing revisions needs git and a repository: %w", err)
	}
	return &Repository{filepath.FromSlash(top), filepath.FromSlash(module)}, nil
}

// Git runs a command that only reads.
func (r *Repository) Git(ctx context.Context, args ...string) (string, error) {
	return git(ctx, r.top, nil, args...)
}

// Commit returns the full hash of a revision.
func (r *Repository) Commit(ctx context.Context, revision string) (string, error) {
	commit, err := r.Git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%q is not a run folder, a benchmark file or a git revision", revision))
	}
	return commit, nil
}

// ModuleDir is the module's root in the working tree.
func (r *Repository) ModuleDir() string { return filepath.Join(r.top, r.module) }

// CheckoutOptions say what will be done with a checkout.
type CheckoutOptions struct{ WillChange, Regenerates bool }

// A Checkout is the files of a revision.
type Checkout struct {
	Target
	Top  string // of the repository
	base string // of a copy
}

// Remove frees the space of a copy.
func (c Checkout) Remove() {
	if c.base != "" {
		_ = os.RemoveAll(c.base) // the whole folder goes in the end
	}
}

// Checkout returns a target whose Dir is the module's root at a revision, where . is the working tree.
//
// The copy stands at the repository's own path inside the scratch folder, and each folder above it
// has links to its real neighbours. So a go.work above the repository, or a replace => ../dep, still works:
//
//	SCRATCH/home/ann/go.work   a copy, whose paths lead into SCRATCH
//	SCRATCH/home/ann/dep       a link to /home/ann/dep
//	SCRATCH/home/ann/repo      the revision
//
// The working tree itself is copied only if the caller is going to change it.
func (r *Repository) Checkout(ctx context.Context, s *Scratch, revision string, o CheckoutOptions) (Checkout, error) {
	if revision == "." && !o.WillChange {
		return Checkout{Target: Target{Dir: r.ModuleDir()}, Top: r.top}, nil
	}
	base, err := os.MkdirTemp(s.Dir, "r")
	if err != nil {
		return Checkout{}, err
	}
	mirror := func(path string) string {
		return filepath.Join(base, strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	if err := r.copyRevision(ctx, revision, mirror(r.top), base+".index"); err != nil {
		return Checkout{}, err
	}
	if err := r.copyIgnored(ctx, mirror(r.top), o.Regenerates); err != nil {
		return Checkout{}, err
	}
	for dir := r.top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		neighbours, _ := os.ReadDir(filepath.Dir(dir)) // a folder that cannot be read has nothing to offer
		for _, neighbour := range neighbours {
			path := filepath.Join(filepath.Dir(dir), neighbour.Name())
			_ = os.Symlink(path, mirror(path)) // it fails for dir itself, and where links are not allowed
		}
	}
	c := Checkout{Target: Target{Dir: mirror(r.ModuleDir())}, Top: mirror(r.top), base: base}
	c.Env, err = r.mirrorWorkspace(ctx, s, mirror)
	return c, err
}

func (r *Repository) copyRevision(ctx context.Context, revision, dir, index string) error {
	if revision == "." {
		return r.copyWorkingTree(ctx, dir)
	}
	commit, err := r.Commit(ctx, revision)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(index) }()
	return copyCommit(ctx, r.top, commit, dir, index)
}

// mirrorWorkspace gives the copy the go.work that is in force, unless the revision has its own.
func (r *Repository) mirrorWorkspace(ctx context.Context, s *Scratch, mirror func(string) string) (env []string, err error) {
	output, err := s.Go(ctx, filepath.Join(r.top, r.module), nil, "env", "GOWORK")
	work := strings.TrimSpace(output)
	if err != nil || !filepath.IsAbs(work) {
		return nil, err
	}
	if _, err := r.Git(ctx, "ls-files", "--error-unmatch", work); err == nil {
		return nil, nil
	}
	text, err := os.ReadFile(work)
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.ParseWork(work, text, nil)
	if err != nil {
		return nil, err
	}
	place := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(work), path)
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if within, err := filepath.Rel(r.top, path); err == nil && filepath.IsLocal(within) {
			return mirror(path)
		}
		return path
	}
	var uses []*modfile.Use
	for _, use := range parsed.Use {
		if _, err := os.Stat(place(use.Path)); err == nil { // an old revision may lack a module
			uses = append(uses, &modfile.Use{Path: place(use.Path)})
		}
	}
	parsed.SetUse(uses)
	for _, replace := range slices.Clone(parsed.Replace) {
		if replace.New.Version == "" {
			err = errors.Join(err, parsed.AddReplace(replace.Old.Path, replace.Old.Version, place(replace.New.Path), ""))
		}
	}
	parsed.Cleanup()
	file := mirror("") + ".work"
	if sums, sumsErr := os.ReadFile(work + ".sum"); sumsErr == nil {
		err = errors.Join(err, os.WriteFile(file+".sum", sums, 0o666))
	}
	return []string{"GOWORK=" + file}, errors.Join(err, os.WriteFile(file, modfile.Format(parsed.Syntax), 0o666))
}

// copyCommit writes the files of a commit and of its submodules, through an index of its own.
func copyCommit(ctx context.Context, top, commit, dir, index string) error {
	ownIndex := []string{"GIT_INDEX_FILE=" + index}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if _, err := git(ctx, top, ownIndex, "read-tree", "--no-sparse-checkout", "--no-recurse-submodules", commit); err != nil {
		return err
	}
	if _, err := git(ctx, top, ownIndex, "checkout-index", "--all", "--force", "--prefix="+filepath.ToSlash(dir)+"/"); err != nil {
		return err
	}
	entries, err := git(ctx, top, ownIndex, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for _, match := range submoduleEntry.FindAllStringSubmatch(entries, -1) {
		submodule := filepath.Join(top, match[2])
		if _, err := os.Stat(filepath.Join(submodule, ".git")); err != nil {
			continue // it is not checked out in the working tree either
		}
		if err := copyCommit(ctx, submodule, match[1], filepath.Join(dir, match[2]), index); err != nil {
			return fmt.Errorf("the submodule %s: %w", match[2], err)
		}
	}
	return nil
}

var submoduleEntry = regexp.MustCompile("160000 ([0-9a-f]{40,}) 0\t([^\x00]+)")
