package build

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A toolchain is the go command that a target selects, and how to put the agent into its package testing.
type toolchain struct {
	version string
	// canSwitch says that a toolchain line can choose another.
	canSwitch bool
	env       []string
	overlay   Overlay // files in place of the toolchain's own
	refusal   string  // why there can be no agent
}

const oldestWithAgent = "go1.25"

func (s *Scratch) toolchain(ctx context.Context, t Target) (toolchain, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprintf("%q %q", t.Dir, t.Env)
	if known, ok := s.toolchains[key]; ok {
		return known, nil
	}
	output, err := s.Go(ctx, t.Dir, t.Env, "env", "-json", "GOROOT", "GOMODCACHE", "GOVERSION", "GOOS", "GOFLAGS", "GOTOOLCHAIN")
	var env struct{ GOROOT, GOMODCACHE, GOVERSION, GOOS, GOFLAGS, GOTOOLCHAIN string }
	if err == nil {
		err = json.Unmarshal([]byte(output), &env)
	}
	if err != nil {
		return toolchain{}, err
	}
	tc := toolchain{version: env.GOVERSION, canSwitch: strings.HasSuffix(env.GOTOOLCHAIN, "auto") || strings.HasSuffix(env.GOTOOLCHAIN, "path")}
	switch {
	case !tc.isAtLeast(oldestWithAgent):
		tc.refusal = "it is older than " + oldestWithAgent
	case env.GOOS == "windows":
		tc.refusal = "turns need a Unix system"
	case strings.Contains(env.GOFLAGS, "-overlay"):
		tc.refusal = "GOFLAGS has an overlay of its own"
	default:
		if err := tc.addAgent(s, env.GOROOT, env.GOMODCACHE); err != nil {
			return tc, err
		}
	}
	s.toolchains[key] = tc
	return tc, nil
}

func (tc *toolchain) addAgent(s *Scratch, root, moduleCache string) error {
	dir, err := os.MkdirTemp(s.Dir, "agent")
	if err != nil {
		return err
	}
	// Nothing in the module cache may be overlaid, and a downloaded toolchain lies there. By another name it may.
	if _, isDownloaded := within(moduleCache, root); isDownloaded {
		link := filepath.Join(dir, "goroot")
		if err := os.Symlink(root, link); err != nil {
			return err
		}
		root, tc.env = link, []string{"GOROOT=" + link, "GOTOOLCHAIN=local"}
	}
	testing := filepath.Join(root, "src", "testing")
	original, err := os.ReadFile(filepath.Join(testing, "benchmark.go"))
	if err != nil {
		return err
	}
	files, err := agentFiles(string(original))
	if err != nil {
		tc.refusal = err.Error()
		return nil //nolint:nilerr // the reason is kept, and is shown wherever it matters
	}
	tc.overlay = Overlay{}
	for name, text := range files {
		if err := s.Replace(tc.overlay, filepath.Join(testing, name), text); err != nil {
			return err
		}
	}
	return nil
}

// goCommand is the go of a GOROOT that the environment names, or else the one on the PATH.
func goCommand(env []string) string {
	for _, setting := range slices.Backward(env) {
		if root, ok := strings.CutPrefix(setting, "GOROOT="); ok && root != "" {
			return filepath.Join(root, "bin", "go")
		}
	}
	return "go"
}

// IgnoredToolchain returns the toolchain that the tests' module asks for, if GOTOOLCHAIN keeps the go command from heeding that.
func (t *Tests) IgnoredToolchain(ctx context.Context) (string, error) {
	tc, err := t.toolchain(ctx, t.Target)
	if err != nil || tc.canSwitch {
		return "", err
	}
	file := filepath.Join(t.Target.Dir, "go.mod")
	text, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	module, err := modfile.Parse(file, text, nil)
	if err != nil || module.Toolchain == nil {
		return "", err
	}
	return module.Toolchain.Name, nil
}
