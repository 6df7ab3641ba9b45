//go:build !linux

package host

import (
	"context"
	"os/exec"
)

// CanPin reports whether programs can be kept on one core.
const CanPin = false

func currentCore() int { return 0 }

func keepTurns(context.Context, int) {}

func startOn(_ int, cmd *exec.Cmd) error { return cmd.Start() }

// ChangeCore does nothing where threads cannot be placed.
func ChangeCore() {}
