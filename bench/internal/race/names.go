package race

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// A place is where a benchmark stands in a race.
type place struct {
	kind      string // the problem: all of the name but the size and the contender
	workload  string // all of it but the contender
	contender string
	size      int // 0 if the name has none
}

// placeNames reads names such as Solve/n=10/impl=bits: the problem Solve, the size 10 and the contender bits.
// A benchmark whose parts name no contender is itself one, in a problem that is the package.
func placeNames(names []string, by, pkg string) []place {
	siblings := map[string][][]string{}
	family := func(parts []string) string { return parts[0] + strings.Repeat("/", len(parts)) }
	for _, name := range names {
		parts := strings.Split(name, "/")
		siblings[family(parts)] = append(siblings[family(parts)], parts)
	}
	places := make([]place, len(names))
	for i, name := range names {
		parts := strings.Split(name, "/")
		places[i] = placeParts(parts, siblings[family(parts)], cmp.Or(by, "strategy"), pkg)
	}
	return places
}

func placeParts(parts []string, siblings [][]string, key, pkg string) place {
	column := func(at int) (values []string) {
		for _, sibling := range siblings {
			values = append(values, sibling[at])
		}
		return values
	}
	contenderAt := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, key+"=") })
	sizeAt := -1
	for at := len(parts) - 1; at > 0; at-- {
		switch isSize := areSizes(column(at)); {
		case at == contenderAt:
		case isSize && sizeAt < 0:
			sizeAt = at
		case !isSize && contenderAt < 0:
			contenderAt = at
		}
	}

	var p place
	var kind, workload []string
	for at, part := range parts {
		if at == 0 && contenderAt < 0 {
			p.contender, part = part, pkg
		}
		switch at {
		case contenderAt:
			p.contender = withoutSharedKey(part, column(at))
		case sizeAt:
			_, p.size = readSize(part)
			workload = append(workload, part)
		default:
			kind, workload = append(kind, part), append(workload, part)
		}
	}
	p.kind, p.workload = strings.Join(kind, "/"), strings.Join(workload, "/")
	return p
}

// withoutSharedKey turns impl=bits into bits, and leaves gzip=1 beside zstd=1.
func withoutSharedKey(part string, siblings []string) string {
	key, value, _ := strings.Cut(part, "=")
	if value == "" || slices.ContainsFunc(siblings, func(other string) bool { return !strings.HasPrefix(other, key+"=") }) {
		return part
	}
	return value
}

var (
	sizePart = lazy.Regexp(`(?i)^(\w+=|(?:n|size|len|length|bytes|count|items)[-_:]?|)(\d{1,9}(?:e\d)?)_?([kmg]i?b?|b|bytes)?$`)
	rivalKey = lazy.Regexp(`(?i)^(impl|implementation|variant|version|algo|algorithm|strategy|level|mode)=`)
)

// readSize reads 10, n=10, size-1e3 or 4KB. The size is -1 if the part is none.
func readSize(part string) (key string, size int) {
	match := sizePart().FindStringSubmatch(part)
	if match == nil || rivalKey().MatchString(part) {
		return "", -1
	}
	number, _ := strconv.ParseFloat(match[2], 64) // the pattern lets only numbers through
	unit, base := strings.ToLower(match[3]), 1000.0
	if strings.ContainsAny(unit, "ib") {
		base = 1024
	}
	if unit != "" {
		for range 1 + strings.Index("kmg", unit[:1]) {
			number *= base
		}
	}
	return match[1], int(min(number, 1<<31-1))
}

// areSizes reports whether the parts at one place in sibling names differ only in a number.
func areSizes(parts []string) bool {
	first, _ := readSize(parts[0])
	return !slices.ContainsFunc(parts, func(part string) bool {
		key, size := readSize(part)
		return size < 0 || key != first
	})
}
