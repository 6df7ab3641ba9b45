package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/lazy"
)

// A Repository is the git repository round a module. Nothing here touches its working tree or its index.
type Repository struct {
	top    string
	module string // from the top
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	output, err := host.Output(ctx, dir, env, "git", args...)
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSpace(output), nil
}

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
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%q is not a run folder, a benchmark file or a git revision%s", revision, r.shallowHint(ctx)))
	}
	return commit, nil
}

// RootDir is the working folder.
func (r *Repository) RootDir() string { return filepath.Join(r.top, r.module) }

func (r *Repository) copyRevision(ctx context.Context, revision, dir string, s *Scratch) error {
	if revision == WorkingTree {
		return r.copyWorkingTree(ctx, dir, s.Dir)
	}
	commit, err := r.Commit(ctx, revision)
	if err != nil {
		return err
	}
	index := s.NewFile("index", "")
	defer func() { _ = os.Remove(index) }()
	return copyCommit(ctx, r.top, commit, dir, index)
}

// mirrorWorkspace gives the copy the go.work that is in force, unless the revision has its own.
func (r *Repository) mirrorWorkspace(ctx context.Context, s *Scratch, m mirror) (env []string, err error) {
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
		path, _ = m.redirect(path)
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
	file := m.base + ".work"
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
	for _, match := range submoduleEntry().FindAllStringSubmatch(entries, -1) {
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

var submoduleEntry = lazy.Regexp("160000 ([0-9a-f]{40,}) 0\t([^\x00]+)")

// shallowHint ends a message about history that is missing.
func (r *Repository) shallowHint(ctx context.Context) string {
	if isShallow, err := r.Git(ctx, "rev-parse", "--is-shallow-repository"); err != nil || isShallow != "true" {
		return ""
	}
	return "; this clone is shallow, so fetch more of it with git fetch --unshallow, or a larger fetch-depth"
}

// MergeBase returns the commit from which two revisions parted.
func (r *Repository) MergeBase(ctx context.Context, a, b string) (string, error) {
	first, firstErr := r.Commit(ctx, a)
	second, secondErr := r.Commit(ctx, b)
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return "", err
	}
	base, err := r.Git(ctx, "merge-base", first, second)
	if err != nil {
		return "", fmt.Errorf("%s and %s have no merge base%s", a, b, r.shallowHint(ctx))
	}
	return base, nil
}

// Range returns the full hashes of two commits, of which the first must be an earlier one on the way to the last.
func (r *Repository) Range(ctx context.Context, from, to string) (first, last string, err error) {
	first, firstErr := r.Commit(ctx, from)
	last, lastErr := r.Commit(ctx, to)
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return "", "", err
	}
	if _, err := r.Git(ctx, "merge-base", "--is-ancestor", first, last); err != nil || first == last {
		return "", "", fmt.Errorf("%s must be an earlier commit on the way to %s%s", from, to, r.shallowHint(ctx))
	}
	return first, last, nil
}

var commitAtStart = lazy.Regexp(`(?m)^[0-9a-f]{40,}`)

// Suspects lists the commits that lead to a bad one and to none of the good, the best to try first.
func (r *Repository) Suspects(ctx context.Context, bad string, good []string) ([]string, error) {
	listed, err := r.Git(ctx, append([]string{"rev-list", "--bisect-all", bad, "--not"}, good...)...)
	return slices.DeleteFunc(commitAtStart().FindAllString(listed, -1), func(commit string) bool { return commit == bad }), err
}

// FirstParents returns one commit, and then the first parents up to another.
func (r *Repository) FirstParents(ctx context.Context, first, last string) (commits []record.Commit, err error) {
	for _, selection := range [][]string{{"--max-count=1", first}, {"--first-parent", "--reverse", first + ".." + last}} {
		listed, err := r.Git(ctx, slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %cs %s"}, selection)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(listed) {
			hash, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
			date, subject, _ := strings.Cut(rest, " ")
			commits = append(commits, record.Commit{Hash: hash, Date: date, Subject: strings.ToValidUTF8(subject, "\uFFFD")})
		}
	}
	return commits, nil
}
