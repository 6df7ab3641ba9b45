package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"sync"

	"github.com/tourbench/tourbench/internal/chart"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/runfile"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	asset := func(name string) string {
		data, _ := assets.ReadFile("assets/" + name)
		return string(data)
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("style.css")) },
		"script": func() template.JS { return template.JS(asset("flame.js")) },
		"chart": func(c chart.Chart) (template.HTML, error) {
			svg, err := c.Inline() // which escapes the names in it
			return template.HTML(svg), err
		},
	}).ParseFS(assets, "assets/*.html"))
})

// A page is all that report.html shows.
type page struct {
	Run            *runfile.Run
	Verdict        []string
	Failed         bool
	Board          string // of the ladder
	Ladder         []bar
	CycleLabel     string
	Cycles         []bar
	Spreads        []spread
	Growth, Depths chart.Chart
	GrowthTable    human.Table
	Boards, Walks  []Section
	Caveats        []string
	Profiles       []pageProfile
}

// A pageProfile is a profile as the flame graph's script reads it.
type pageProfile struct {
	Title string         `json:"title"`
	Kind  string         `json:"kind"`
	Root  *runfile.Frame `json:"root"`
	Lines [][]string     `json:"lines"`
}

func newPageProfile(p runfile.Profile, suffix string) pageProfile {
	what := map[string]string{runfile.CPU: "CPU", runfile.Alloc: "allocations"}[p.Kind]
	return pageProfile{fmt.Sprintf("%s on %s, %s%s", p.Strategy, p.Workload, what, suffix), p.Kind, p.Root, LinesTable(p).Rows}
}

func writePage(w io.Writer, r, base *runfile.Run) error {
	p := page{
		Run: r, Verdict: conclusions(r), Failed: len(r.Failures()) > 0 || r.Partial,
		CycleLabel: meter.Label(r.Machine.CycleSource), Cycles: cycleBars(r), Spreads: spreads(r),
		Growth: GrowthChart(r), GrowthTable: growthTable(r), Depths: depthChart(r),
		Boards: sections(r, runfile.Tour), Walks: sections(r, runfile.Walk), Caveats: caveats(r),
	}
	if board := headline(r, runfile.Tour); board != nil {
		p.Board, p.Ladder = board.Name, ladderBars(board)
	}
	for _, profile := range r.Profiles {
		p.Profiles = append(p.Profiles, newPageProfile(profile, ""))
	}
	if base != nil {
		for _, profile := range base.Profiles {
			p.Profiles = append(p.Profiles, newPageProfile(profile, " (base run)"))
		}
	}
	return templates().ExecuteTemplate(w, "report.html", p)
}

func writeFlamePage(w io.Writer, p runfile.Profile) error {
	return templates().ExecuteTemplate(w, "flame.html", []pageProfile{newPageProfile(p, "")})
}
