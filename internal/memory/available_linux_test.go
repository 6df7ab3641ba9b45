package memory

import (
	"testing"
	"testing/fstest"
)

func TestControlGroupsLimitTheBudget(t *testing.T) {
	for want, files := range map[uint64]map[string]string{
		8 << 30: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		700: {
			"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max": "1000\n", "sys/fs/cgroup/job/memory.stat": "anon 300\nfile 600\n",
		},
		450: {
			"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "1000\n", "sys/fs/cgroup/memory.high": "800\n",
			"sys/fs/cgroup/memory.stat": "anon 100\nfile 600\nshmem 250\nshmem_thp 7\n",
		},
		// In a container the group's own folder is mounted as the root.
		500: {"proc/self/cgroup": "4:cpu,memory:/docker/abc\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "500\n"},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal: 9 kB\nMemAvailable:    8388608 kB\n")}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := availableIn(root); got != want {
			t.Errorf("%v: %d, want %d", files, got, want)
		}
	}
}
