package reach

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// watch returns the first of some files that any process opens while run runs. If a file is missing, its folder stands for it.
func watch(files []string, run func()) (opened string, err error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		run()
		return "", err
	}
	defer func() { _ = unix.Close(fd) }()
	watched := map[uint32]string{}
	for _, file := range files {
		target := file
		for _, missing := os.Stat(target); missing != nil; _, missing = os.Stat(target) {
			target = filepath.Dir(target)
		}
		id, watchErr := unix.InotifyAddWatch(fd, target, unix.IN_OPEN)
		if watchErr != nil {
			err = watchErr
		}
		watched[uint32(id)] = file
	}
	run()
	events := make([]byte, 1<<16)
	for {
		n, _ := unix.Read(fd, events)
		if n <= 0 {
			return "", err
		}
		for rest := events[:n]; len(rest) >= unix.SizeofInotifyEvent; {
			id, nameLength := binary.NativeEndian.Uint32(rest), binary.NativeEndian.Uint32(rest[12:])
			if isOfItself := nameLength == 0; isOfItself {
				return watched[id], err
			}
			rest = rest[unix.SizeofInotifyEvent+nameLength:]
		}
	}
}
