// Package memory finds out how much memory a job may take, and allocates large tables.
package memory

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([KMGT])(I?B|I)?|B)?$`)

// Parse reads a size such as 512MiB, 512M (the same), 2GB (decimal) or a number of bytes. 25% is a quarter of what is free now.
func Parse(text string) (uint64, error) {
	if number, isShare := strings.CutSuffix(text, "%"); isShare {
		percent, err := strconv.ParseFloat(number, 64)
		if isInRange := percent > 0 && percent <= 100; err != nil || !isInRange {
			return 0, fmt.Errorf("%q is not a share of the free memory: write one above 0%% and up to 100%%", text)
		}
		return max(1, uint64(float64(Budget(0))*percent/100)), nil
	}
	match := sizePattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if match != nil {
		size, _ := strconv.ParseFloat(match[1], 64) // out of range gives +Inf, refused below
		base := 1024.0
		if match[3] == "B" {
			base = 1000
		}
		if match[2] != "" {
			size *= math.Pow(base, float64(strings.Index("KMGT", match[2])+1))
		}
		if size >= 1 && size < 1<<62 {
			return uint64(size), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size: write one such as 512MiB or 8GiB", text)
}

// Format writes a size to about three figures.
func Format(bytes uint64) string { return format(float64(bytes)) }

func format(size float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	if size >= 100 && size < 1024 {
		return fmt.Sprintf("%.0f %s", size, units[0])
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
