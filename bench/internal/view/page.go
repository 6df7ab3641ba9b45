package view

import (
	"embed"
	"html/template"
	"io"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/bench/internal/chart"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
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
	Run      *runfile.Run
	Verdict  []string
	Failed   bool
	Chapters []chapter
	Caveats  []string
	Profiles []pageProfile
}

// A chapter is the part of the page about one problem.
type chapter struct {
	*runfile.Problem
	Title                   string
	Ideas, Ladder           human.Table
	Headline                *Standings
	Times, Cycles           *dotChart
	Spreads                 []spreadRow
	Explanations            human.Table
	Simulated               string
	Growth, Depths, Scaling chart.Chart
	GrowthTable             human.Table
	DepthCase               string
	Sections                []Section
}

func (f *Figures) chapter(p *runfile.Problem) chapter {
	c := chapter{
		Problem: p, Title: heading(p), Ladder: f.Ladder(p), Headline: f.headline(p), Cycles: f.cycleDots(p),
		Growth: f.GrowthChart(p), GrowthTable: f.growthTable(p), Sections: f.sections(p, true),
	}
	if p.Scales {
		c.Growth, c.GrowthTable, c.Scaling = chart.Chart{}, human.Table{}, f.scalingChart(p)
	}
	c.Depths, c.DepthCase = f.depthChart(p)
	if c.Headline != nil {
		c.Times, c.Spreads = timeDots(c.Headline), c.Headline.spreads()
	}
	for _, name := range f.contenders(p) {
		if v := p.Variant(name); v.Idea != "" && v.Name == name {
			c.Ideas.Add(name, v.Idea)
		}
	}
	explanations := slices.DeleteFunc(slices.Clone(f.Explanations), func(e runfile.Explanation) bool { return e.Kind != p.Name })
	c.Explanations = ExplanationTable(explanations)
	if slices.ContainsFunc(explanations, func(e runfile.Explanation) bool { return e.Source != host.Counters }) {
		c.Simulated = SimulationCaveat
	}
	return c
}

func (f *Figures) writePage(w io.Writer, base *runfile.Run) error {
	p := page{Run: f.Run, Verdict: f.conclusions(), Failed: len(f.Failures()) > 0 || f.Partial, Caveats: f.caveats(f.Standings)}
	for _, problem := range f.problems() {
		p.Chapters = append(p.Chapters, f.chapter(problem))
	}
	for _, profile := range f.Profiles {
		p.Profiles = append(p.Profiles, newPageProfile(profile, f, ""))
	}
	if base != nil {
		figures := Work(base)
		for _, profile := range base.Profiles {
			for i, own := range f.Profiles {
				if own.Strategy == profile.Strategy && own.Kind == profile.Kind && own.Workload == profile.Workload {
					p.Profiles[i].Base = len(p.Profiles)
				}
			}
			p.Profiles = append(p.Profiles, newPageProfile(profile, figures, " (base run)"))
		}
	}
	return templates().ExecuteTemplate(w, "report.html", p)
}

func (f *Figures) writeFlamePage(w io.Writer, p runfile.Profile) error {
	return templates().ExecuteTemplate(w, "flame.html", []pageProfile{newPageProfile(p, f, "")})
}
