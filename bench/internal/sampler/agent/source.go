package agent

import "embed"

// Source has this package, and under _testing what joins it to package testing.
//
//go:embed protocol.go slicer.go survey.go timer.go peer.go trace.go workers.go threads_*.go system_*.go _testing/*.go
var Source embed.FS
