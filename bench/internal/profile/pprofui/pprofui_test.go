package pprofui

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/internal/atomicfile"
)

func TestServesOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "8080"} {
		if _, err := Listen(t.Context(), address); err == nil {
			t.Errorf("listened on %s", address)
		}
	}
	t.Setenv("HOME", "")
	file := filepath.Join(t.TempDir(), "profile")
	listener, err := Listen(t.Context(), ":0")
	if err = errors.Join(err, atomicfile.Write(file, func(w io.Writer) error { return pprof.Lookup("goroutine").WriteTo(w, 0) })); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, listener, file) }()
	for host, want := range map[string]string{"localhost": "TestServesOnLoopbackOnly", "rebound.example": "only to a loopback name"} {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listener.Addr().String(), nil)
		request.Host = host
		response, err := http.DefaultTransport.RoundTrip(request)
		if err == nil && response.StatusCode == http.StatusFound {
			_ = response.Body.Close()
			request.URL.Path = response.Header.Get("Location")
			response, err = http.DefaultTransport.RoundTrip(request)
		}
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(body), want) {
			t.Errorf("as %s: %.200s", host, body)
		}
	}
	stop()
	if !errors.Is(<-served, context.Canceled) {
		t.Error("the server did not stop cleanly")
	}
}
