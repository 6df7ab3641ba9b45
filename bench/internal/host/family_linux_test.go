package host

import (
	"context"
	"io"
	"os"
	"testing"
	"time"

	"github.com/tourbench/tourbench/internal/testenv"
)

func TestAChildInAGroupOfItsOwnDiesWithItsProgram(t *testing.T) {
	// The pipe ends only once every process that holds it has gone.
	output, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := Command(ctx, "sh", "-c", testenv.Tool(t, "timeout")+` 120 sh -c "echo; sleep 120"; echo done`)
	cmd.Stdout = held
	if err := Start(cmd); err != nil || held.Close() != nil {
		t.Fatal(err)
	}
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	cancel()
	_ = Wait(cmd) // it was killed
	if err := output.SetReadDeadline(time.Now().Add(30 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("a child is still there: %v", err)
	}
}
