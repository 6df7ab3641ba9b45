package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A silence tells the user, at growing intervals, that a search which has found nothing is still going on.
type silence struct {
	quiet chan struct{}
	stop  func()
}

func watchSilence(activity, advice string) silence {
	s := silence{quiet: make(chan struct{})}
	s.stop = sync.OnceFunc(func() { close(s.quiet) })
	go func() {
		began := time.Now()
		for wait := 3 * time.Second; ; wait *= 2 {
			select {
			case <-s.quiet:
				return
			case <-time.After(wait):
				console.Note(fmt.Sprintf("still %s, with no result after %s%s", activity, human.Roughly(time.Since(began).Seconds()), "; "+advice))
			}
		}
	}()
	return s
}
