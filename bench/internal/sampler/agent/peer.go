package agent

import (
	"encoding/binary"
	"errors"
	"runtime"
	"syscall"
)

// A peer is the other side. The two pass a token over a pair of pipes, and only its holder runs:
//
//	old  0 1 . . . . 2 3 4 5 . . . . 6 7 8 9     a digit is a slice; here the lead is 2
//	new  . . 0 1 2 3 . . . . 4 5 6 7 . . . .
//
// So slice k of one side runs at nearly the same moment as slice k of the other, and first as often as second.
// The token says how far its sender is, and on which core: cores differ from moment to moment, so both use one.
type peer struct {
	lead     int
	isActive bool // both are in this benchmark
	slices   int  // that this side has cut
	until    int  // the slice at which it hands over
	pin      pin
	token    [8]byte
}

// finished is the progress of a side that has made all its calls.
const finished = 1<<31 - 1

func (p *peer) begin(o Order) {
	p.lead, p.isActive, p.slices, p.until = o.Lead, o.Lead > 0, 0, 0
	if p.isActive && o.Second {
		p.wait()
	}
}

// isAhead counts a slice, and reports whether it ends the turn.
func (p *peer) isAhead() bool {
	p.slices++
	return p.isActive && p.slices > p.until
}

func (p *peer) handOver() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	core := CurrentCore()
	p.pin.hold(core)
	p.send(p.slices, core)
	if theirs := p.wait(); theirs != core {
		p.pin.hold(theirs)
	}
	p.pin.release()
}

// end lets the other side finish undisturbed.
func (p *peer) end() {
	if p.lead == 0 {
		return
	}
	p.send(finished, CurrentCore())
	for p.isActive {
		p.wait()
	}
}

func (p *peer) send(slices, core int) {
	binary.LittleEndian.PutUint32(p.token[:4], uint32(slices))
	binary.LittleEndian.PutUint32(p.token[4:], uint32(core))
	_, _ = transfer(true, ToPeerFD, p.token[:]) // if the other side is gone, wait finds that out
}

// wait returns the core that the other side was on. One that has died counts as finished.
func (p *peer) wait() (core int) {
	n, err := transfer(false, FromPeerFD, p.token[:])
	for errors.Is(err, syscall.EINTR) {
		n, err = transfer(false, FromPeerFD, p.token[:])
	}
	theirs := int(binary.LittleEndian.Uint32(p.token[:4]))
	if n != len(p.token) || theirs == finished {
		p.isActive = false
		return -1
	}
	p.until = theirs + p.lead - 1
	return int(int32(binary.LittleEndian.Uint32(p.token[4:])))
}
