package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/internal/testenv"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// In the docs, a console block is quick and is run, and a line of ... stands for any lines. An sh block is not run.
func TestDocumentedCommands(t *testing.T) {
	shell, commands := testenv.Tool(t, "bash"), 0
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
				cmd := exec.Command(shell, "-c", strings.ReplaceAll(command, "bin/bench", "bench"))
				cmd.Dir = dir
				got, err := cmd.CombinedOutput()
				pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?s:.*)`)
				if !regexp.MustCompile("^"+pattern+"$").Match(got) || err != nil && !strings.HasPrefix(want, "bench: ") {
					t.Errorf("%s: %s\ngives (%v)\n%s\nwant\n%s", page, command, err, got, want)
				}
				commands++
			}
		}
	}
	if commands < 15 {
		t.Errorf("only %d commands were found", commands)
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	gate, _ := os.ReadFile("../../docs/gate.md")
	page = append(page, gate...)
	help, _, _ := run(t, "", "help")
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(help, -1) {
		usage, _, _ := run(t, "", command[1], "--help")
		for _, flag := range regexp.MustCompile(`(?m)^      (--[a-z-]+)`).FindAllStringSubmatch(usage, -1) {
			if !strings.Contains(string(page), flag[1]) {
				t.Errorf("bench %s %s is in neither docs/commands.md nor docs/gate.md", command[1], flag[1])
			}
		}
	}
}
