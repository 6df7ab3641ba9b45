package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func available() uint64 {
	room := availableIn(os.DirFS("/"))
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
		mapped, _ := field(os.DirFS("/"), "proc/self/status", "VmSize:")
		room = min(room, limit.Cur-min(limit.Cur, mapped<<10))
	}
	return room
}

func availableIn(root fs.FS) uint64 {
	room := uint64(math.MaxUint64)
	if kib, ok := field(root, "proc/meminfo", "MemAvailable:"); ok {
		room = kib << 10
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(parts) < 3:
		case parts[1] == "":
			for _, limitFile := range []string{"memory.max", "memory.high"} { // beyond the second, the kernel throttles
				room = min(room, groupRoom(root, "sys/fs/cgroup", parts[2], limitFile, "anon", "shmem"))
			}
		case slices.Contains(strings.Split(parts[1], ","), "memory"):
			room = min(room, groupRoom(root, "sys/fs/cgroup/memory", parts[2], "memory.limit_in_bytes", "total_rss", "total_shmem"))
		}
	}
	return room
}

// groupRoom is the least room in a control group and its ancestors. The page cache is not
// counted as used, since the kernel gives it up, but shared memory is.
func groupRoom(root fs.FS, mount, group, limitFile string, usedKeys ...string) uint64 {
	room := uint64(math.MaxUint64)
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		if limit, ok := field(root, path.Join(mount, group, limitFile), ""); ok {
			for _, key := range usedKeys {
				used, _ := field(root, path.Join(mount, group, "memory.stat"), key+" ")
				limit -= min(limit, used)
			}
			room = min(room, limit)
		}
		if group == "/" {
			return room
		}
	}
}

// field returns the number after prefix, on the first line that has one.
func field(root fs.FS, file, prefix string) (uint64, bool) {
	data, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(data)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			value, err := strconv.ParseUint(number, 10, 64)
			return value, err == nil
		}
	}
	return 0, false
}
