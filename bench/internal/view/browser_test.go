package view

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/testenv"
)

// A browser notes every error and every request for anything but the page.
type browser struct {
	*testing.T
	ctx context.Context

	mu         sync.Mutex
	complaints []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	options := append(
		chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Tool(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	limited, cancel := context.WithTimeout(t.Context(), 3*time.Minute) // a click waits for ever for what is not there
	t.Cleanup(cancel)
	allocator, stopAllocator := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(stopAllocator)
	b := &browser{T: t}
	ctx, stop := chromedp.NewContext(allocator, chromedp.WithListener(b.listen))
	t.Cleanup(stop)
	b.ctx = ctx
	return b
}

func (b *browser) listen(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type != network.ResourceTypeDocument && !strings.HasPrefix(e.Request.URL, "data:") {
			b.complaints = append(b.complaints, "a request for "+e.Request.URL)
		}
	case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *cdplog.EventEntryAdded:
		b.complaints = append(b.complaints, fmt.Sprintf("%T %+[1]v", e))
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// expect evaluates a script whose value must be true.
func (b *browser) expect(script string) {
	b.Helper()
	if ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)); err != nil || !ok {
		b.Errorf("not true: %s (%v)", script, err)
	}
}

func (b *browser) expectToFitAPhoneInLightAndDark() {
	b.Helper()
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(21, 24, 28)"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
			b.Fatal(err)
		}
		b.do(chromedp.EmulateViewport(360, 740))
		b.expect(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor === %q`, paper))
		b.expect(`document.documentElement.scrollWidth <= 360`)
	}
}

func (b *browser) open(d Document) {
	b.Helper()
	file := filepath.Join(b.TempDir(), "page.html")
	if err := atomicfile.Write(file, d.WritePage); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1100, 800), chromedp.Navigate("file://"+filepath.ToSlash(file)))
}

func TestTheControlsOfTheOtherPages(t *testing.T) {
	b := newBrowser(t)
	b.open(HistoryPage(someHistory(t), human.Table{}))
	b.expect(`document.querySelector(".event").hidden && document.images.length === 0 && document.querySelector(".drift") !== null`)
	b.do(chromedp.Click(".curve:first-child .plot button"))
	b.expect(`document.querySelector(".event").innerText.includes("<img src=x")`)
	b.expectToFitAPhoneInLightAndDark()

	b.open(ComparisonPage(comparison(t), hostile, human.Table{}))
	b.expect(`document.images.length === 0`)
	b.expect(`document.body.innerText.includes("it reaches the change")`)
	b.expectToFitAPhoneInLightAndDark()

	const root = `{"cell": 1, "recursions": 9, "live": 3, "tours": 1, "children": [{"cell": 2, "recursions": 8, "live": 2, "tours": 1}]}`
	b.open(Tree(SearchTree{Board: "2x2", Rows: 2, Cols: 2, Recursions: 9, Live: 3, Root: json.RawMessage(root)}))
	b.do(chromedp.Click(".frame:last-child"))
	b.expect(`document.body.innerText.includes("After 1 2: 8 recursions") && board.querySelector("polyline").points.length === 2`)
	b.expectToFitAPhoneInLightAndDark()

	b.open(Report(stats.FiguresOf(load(t, "testdata/format2")), nil))
	b.expect(`flame.getBoundingClientRect().top < 2 * 800`)
	b.do(chromedp.EmulateViewport(360, 740))
	b.expect(`[...document.querySelectorAll("th")].find(th => th.innerText === "time").getBoundingClientRect().right < 360`)
	b.do(chromedp.EmulateViewport(1100, 800))
	b.expect(`profile.value = [...profile.options].find(o => o.text.startsWith("iterative")).value, profile.onchange(), true`)
	b.expect(`document.querySelectorAll(".frame.line").length > 5 && document.getElementById("source-head").innerText.includes("cycles/recursion")`)
	b.expectToFitAPhoneInLightAndDark()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) > 0 {
		t.Error(b.complaints)
	}
}

func TestPagesInChromium(t *testing.T) {
	b := newBrowser(t)
	run, dir := hostileRun(t)
	for _, page := range []string{ProfileStem(run.Profiles[0]) + ".html", store.HTMLName} {
		b.do(chromedp.EmulateViewport(1100, 800), chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(dir, page))))
		b.expect(
			`{
				const isNarrow = frame => frame.offsetWidth > 20 && frame.offsetWidth < flame.offsetWidth - 20;
				window.narrow = [...document.querySelectorAll("button.frame")].find(isNarrow);
				window.narrow.id = "narrow";
				true;
			}`,
		)
		b.do(chromedp.Click("#narrow"))
		b.expect(`document.activeElement.title === narrow.title && document.activeElement.offsetWidth === flame.offsetWidth`)
		b.do(chromedp.Click("#reset"), chromedp.SendKeys("#search", "VISIT"))
		b.expect(`[...document.querySelectorAll(".frame")].some(f => f.title === narrow.title && f.offsetWidth < flame.offsetWidth - 20)`)
		b.expect(`document.querySelector(".frame.match").textContent.includes("visit") && lines.rows.length > 0`)
	}
	b.expect(
		`base.value = "2", base.onchange(), !difference.hidden && changes.rows.length > 0 && document.querySelector(".frame.more") !== null`,
	)
	b.expect(`document.images.length === 0`)
	b.expect(`document.querySelector(".dots").textContent.includes("<img src=x")`)

	b.expectToFitAPhoneInLightAndDark()

	// One error on purpose shows that errors are heard.
	b.expect(`console.error("on purpose"), true`)
	b.expect(`true`)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) != 1 {
		t.Errorf("besides the one error on purpose, want none: %q", b.complaints)
	}
}
