package reach

import (
	"slices"
	"strings"
)

// A step is one symbol on each side. Their names may differ, since the compiler numbers what has none.
type step struct {
	names [2]string
	// inInterface is for a type that may be put into an interface, or be reached by reflection from one that is.
	inInterface bool
}

// firstChange walks both programs from a symbol, and names the function at or under which they first differ.
func firstChange(programs [2]program, root string) (function string, changed bool) {
	start := step{names: [2]string{root, root}}
	via := map[step]string{start: root}
	for queue := []step{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		before, after := programs[0][at.names[0]], programs[1][at.names[1]]
		if before == nil || after == nil { // not local, or defined by whichever package comes first
			if at.names[0] != at.names[1] || before != after && !isShared(at.names[0]) {
				return via[at], true
			}
			continue
		}
		next, same := compare(at, before, after)
		if !same {
			return via[at], true
		}
		for _, s := range next {
			if _, seen := via[s]; seen {
				continue
			}
			via[s] = s.names[1]
			if isShared(s.names[1]) || strings.Contains(s.names[1], "..") {
				via[s] = via[at]
			}
			queue = append(queue, s)
		}
	}
	return "", false
}

// isShared is true of what any package may define, always in the same way.
func isShared(name string) bool {
	return strings.HasPrefix(name, "type:") || strings.HasPrefix(name, "go:") || strings.HasPrefix(name, "runtime.") || strings.HasPrefix(name, "$")
}

func compare(at step, before, after *symbol) (next []step, same bool) {
	isType := strings.HasPrefix(at.names[1], "type:") && !strings.HasPrefix(at.names[1], "type:.")
	references := [2][]reference{before.references, after.references}
	same = before.content == after.content
	if isType && !at.inInterface {
		// Nothing can ask such a type for its methods or its name.
		if before.hasMethods || after.hasMethods {
			same = before.size == after.size
		}
		for side := range references {
			references[side] = slices.DeleteFunc(slices.Clone(references[side]), func(r reference) bool { return r.kind != "R_ADDR" })
		}
	}
	if !same || len(references[0]) != len(references[1]) {
		return nil, false
	}
	for i, r := range references[1] {
		inInterface := r.kind == "R_USEIFACE" || isType && at.inInterface && strings.HasPrefix(r.target, "type:")
		next = append(next, step{[2]string{references[0][i].target, r.target}, inInterface})
	}
	return next, true
}
