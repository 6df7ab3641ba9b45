package reach

import (
	"slices"
	"strings"
)

// A step is one symbol on each side. Their names may differ, since the compiler numbers what has none.
type step struct {
	names [2]string
	// exposure is that of a type.
	exposure exposure
}

// An exposure says which of a type's methods can be called without naming them.
type exposure int

const (
	hidden exposure = iota
	// inDictionary is a generic type in the dictionary of generic code. The compiler marks every such type as if it
	// were put into an interface, and few are. So only those of its methods count that some interface has.
	inDictionary
	// inInterface is a type that may be put into one, or be reached by reflection from one that is.
	inInterface
)

// firstChange walks both programs from a symbol, and names the function at or under which they first differ.
func (r *Reach) firstChange(root string) (function string, changed bool) {
	start := step{names: [2]string{root, root}}
	via := map[step]string{start: root}
	for queue := []step{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		before, after := r.programs[0][at.names[0]], r.programs[1][at.names[1]]
		if before == nil || after == nil { // not local, or defined by whichever package comes first
			if at.names[0] != at.names[1] || before != after && !isShared(at.names[0]) {
				return via[at], true
			}
			continue
		}
		next, same := r.compare(at, before, after)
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

func isType(name string) bool {
	return strings.HasPrefix(name, "type:") && !strings.HasPrefix(name, "type:.")
}

func (r *Reach) compare(at step, before, after *symbol) (next []step, same bool) {
	references := [2][]reference{before.references, after.references}
	same = before.content == after.content
	if isType(at.names[1]) && at.exposure != inInterface {
		// Nothing can ask such a type for its name, or for all its methods.
		if before.hasMethods || after.hasMethods {
			same = before.size == after.size
		}
		isUnused := func(to reference) bool {
			method := to.target[strings.LastIndex(to.target, ".")+1:]
			isCallable := at.exposure == inDictionary && to.kind == "R_METHODOFF" && r.interfaceMethods[method]
			return to.kind != "R_ADDR" && !isCallable
		}
		for side := range references {
			references[side] = slices.DeleteFunc(slices.Clone(references[side]), isUnused)
		}
	}
	if !same || len(references[0]) != len(references[1]) {
		return nil, false
	}
	for i, to := range references[1] {
		next = append(next, step{[2]string{references[0][i].target, to.target}, exposureOf(to, at)})
	}
	return next, true
}

func exposureOf(to reference, from step) exposure {
	isPart := isType(from.names[1]) && strings.HasPrefix(to.target, "type:")
	isFromDictionary := strings.Contains(from.names[1], "..dict.") || isPart && from.exposure == inDictionary
	switch {
	case to.kind != "R_USEIFACE" && (!isPart || from.exposure == hidden):
		return hidden
	case isFromDictionary && strings.Contains(to.target, "["):
		return inDictionary
	}
	return inInterface
}
