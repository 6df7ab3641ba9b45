// Package pprofui serves pprof's own web interface for one profile, on loopback only.
package pprofui

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"time"

	"github.com/google/pprof/driver"
)

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// Listen takes HOST:PORT or :PORT, and refuses any host but this one: the interface shows source files to whoever asks.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("%q is not a loopback address: write one such as localhost:8080", address)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
}

// Serve answers on listener until ctx ends. The driver's configuration is global, so a process can call it once.
func Serve(ctx context.Context, listener net.Listener, profileFile string) error {
	if _, err := os.UserConfigDir(); err != nil { // the driver fails without a home
		if err := os.Setenv("HOME", os.TempDir()); err != nil {
			return err
		}
	}
	return driver.PProf(&driver.Options{
		Flagset: &flags{FlagSet: flag.NewFlagSet("pprof", flag.ContinueOnError), args: []string{
			"-http=" + listener.Addr().String(), "-no_browser", "-symbolize=none", "-trim_path=github.com/tourbench/tourbench", profileFile,
		}},
		UI: quiet{},
		HTTPServer: func(args *driver.HTTPServerArgs) error {
			server := &http.Server{Handler: guard(args.Handlers), ReadHeaderTimeout: 10 * time.Second}
			defer context.AfterFunc(ctx, func() { _ = server.Close() })()
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return ctx.Err()
		},
	})
}

// guard turns away pages from elsewhere that reach loopback through a name of their own.
func guard(handlers map[string]http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch handler := handlers[r.URL.Path]; {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "this server answers only to a loopback name", http.StatusForbidden)
		case r.URL.Path == "/" && r.URL.RawQuery == "": // the graph there needs Graphviz
			http.Redirect(w, r, "/flamegraph", http.StatusFound)
		case handler == nil:
			http.NotFound(w, r)
		default:
			handler.ServeHTTP(w, r)
		}
	})
}

// flags gives the driver its own command line.
type flags struct {
	*flag.FlagSet
	args []string
}

func (f *flags) StringList(name, value, usage string) *[]*string {
	return &[]*string{f.String(name, value, usage)}
}

func (f *flags) ExtraUsage() string   { return "" }
func (f *flags) AddExtraUsage(string) {}

func (f *flags) Parse(func()) []string {
	if f.FlagSet.Parse(f.args) != nil {
		return nil
	}
	return f.Args()
}

type quiet struct{}

func (quiet) ReadLine(string) (string, error)     { return "", io.EOF }
func (quiet) Print(...any)                        {}
func (quiet) PrintErr(...any)                     {}
func (quiet) IsTerminal() bool                    { return false }
func (quiet) WantBrowser() bool                   { return false }
func (quiet) SetAutoComplete(func(string) string) {}
