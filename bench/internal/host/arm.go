package host

import (
	"cmp"
	"regexp"
)

var armCore = regexp.MustCompile(`CPU implementer\s*: (0x\w+)(?s:.*?)CPU part\s*: (0x\w+)`)

// The numbers are those of Linux's arch/arm64/include/asm/cputype.h.
var (
	armMakers = map[string]string{"0x41": "Arm", "0x48": "HiSilicon", "0x4e": "NVIDIA", "0x51": "Qualcomm", "0x61": "Apple", "0xc0": "Ampere"}
	armParts  = map[string]string{
		"0xd03": "Cortex-A53", "0xd08": "Cortex-A72", "0xd0b": "Cortex-A76",
		"0xd0c": "Neoverse N1", "0xd40": "Neoverse V1", "0xd49": "Neoverse N2", "0xd4f": "Neoverse V2",
	}
)

// armName names a processor from /proc/cpuinfo, which on arm64 has only numbers.
func armName(cpuinfo string) string {
	match := armCore.FindStringSubmatch(cpuinfo)
	if match == nil {
		return ""
	}
	maker, part := cmp.Or(armMakers[match[1]], "implementer "+match[1]), "part "+match[2]
	if maker == "Arm" {
		part = cmp.Or(armParts[match[2]], part)
	}
	return maker + " " + part
}
