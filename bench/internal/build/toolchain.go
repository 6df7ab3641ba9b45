package build

import (
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/agent"
)

// A toolchain is the go command that a target selects, and how to put the agent into its package testing.
type toolchain struct {
	version string
	env     []string
	overlay map[string]string // files in place of the toolchain's own
	refusal string            // why there can be no agent
}

const oldestWithAgent = "go1.25"

func (s *Scratch) toolchain(ctx context.Context, t Target) (toolchain, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprintf("%q %q", t.Dir, t.Env)
	if known, ok := s.toolchains[key]; ok {
		return known, nil
	}
	output, err := s.Go(ctx, t.Dir, t.Env, "env", "-json", "GOROOT", "GOMODCACHE", "GOVERSION", "GOOS", "GOFLAGS")
	var env struct{ GOROOT, GOMODCACHE, GOVERSION, GOOS, GOFLAGS string }
	if err == nil {
		err = json.Unmarshal([]byte(output), &env)
	}
	if err != nil {
		return toolchain{}, err
	}
	tc := toolchain{version: env.GOVERSION}
	release, _, _ := strings.Cut(env.GOVERSION, " ")
	switch {
	case version.IsValid(release) && version.Compare(release, oldestWithAgent) < 0:
		tc.refusal = "it is older than " + oldestWithAgent
	case env.GOOS == "windows":
		tc.refusal = "turns need a Unix system"
	case strings.Contains(env.GOFLAGS, "-overlay"):
		tc.refusal = "GOFLAGS has an overlay of its own"
	default:
		if err := tc.addAgent(s, env.GOROOT, env.GOMODCACHE); err != nil {
			tc.refusal = err.Error()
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
	if within, err := filepath.Rel(moduleCache, root); err == nil && filepath.IsLocal(within) {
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
	files, err := agent.Files(string(original))
	if err != nil {
		return err
	}
	tc.overlay = map[string]string{}
	for name, text := range files {
		tc.overlay[filepath.Join(testing, name)] = filepath.Join(dir, name)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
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

// overlayFlag writes a file that joins overlays, and returns the flag that names it.
func (s *Scratch) overlayFlag(overlays ...map[string]string) (string, error) {
	joined := struct{ Replace map[string]string }{map[string]string{}}
	for _, overlay := range overlays {
		maps.Copy(joined.Replace, overlay)
	}
	text, err := json.Marshal(joined)
	if err != nil {
		return "", err
	}
	file := s.NewFile("overlay", ".json")
	return "-overlay=" + file, os.WriteFile(file, text, 0o666)
}
