package host

import "testing"

func TestArmProcessorsHaveNames(t *testing.T) {
	for cpuinfo, want := range map[string]string{
		"CPU implementer\t: 0x41\nCPU variant\t: 0x1\nCPU part\t: 0xd40\n": "Arm Neoverse V1",
		"CPU implementer\t: 0x61\nCPU part\t: 0x022\n":                     "Apple part 0x022",
		"model name\t: x86\n": "",
	} {
		if got := armName(cpuinfo); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
