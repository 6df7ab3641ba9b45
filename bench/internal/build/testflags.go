package build

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The flags of go test, by whether they take a value.
var (
	buildSwitches = strings.Fields("a asan cover msan race trimpath buildvcs modcacherw")
	buildOptions  = strings.Fields("asmflags buildmode compiler covermode coverpkg gcflags ldflags mod modfile overlay p pgo tags toolexec vet")
	testSwitches  = strings.Fields("benchmem failfast fullpath short v")
	testOptions   = strings.Fields("benchtime parallel run shuffle")
	// ownFlags are set by the harness, with what to use instead.
	ownFlags = map[string]string{
		"bench": "--bench", "skip": "--skip", "cpu": "--cpu", "timeout": "--timeout", "count": "--budget",
		"cpuprofile": "bench profile", "memprofile": "bench profile", "json": "--format",
	}
)

// WithTestFlags returns the target with flags as go test takes them: some for the build, and the rest for the binary.
func (t Target) WithTestFlags(words []string) (Target, error) {
	t.Flags, t.Args = slices.Clone(t.Flags), slices.Clone(t.Args)
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "test."), "=")
		if !strings.HasPrefix(word, "-") {
			name = ""
		}
		if !hasValue && slices.Contains(slices.Concat(buildOptions, testOptions), name) {
			if i++; i == len(words) {
				return t, fmt.Errorf("the test flag %s needs a value", word)
			}
			value, hasValue = words[i], true
		}
		flag := name
		if hasValue {
			flag += "=" + value
		}
		switch {
		case name == "args":
			t.Args = append(t.Args, words[i+1:]...)
			return t, nil
		case ownFlags[name] != "":
			return t, fmt.Errorf("the test flag -%s is not passed on: use %s", name, ownFlags[name])
		case slices.Contains(buildSwitches, name) || slices.Contains(buildOptions, name):
			t.Flags = append(t.Flags, "-"+flag)
		case name == "benchtime":
			if err := t.setWhole(value); err != nil {
				return t, err
			}
		case name == "v": // it would take the messages of failures away from the harness
		case slices.Contains(testSwitches, name) || slices.Contains(testOptions, name):
			t.Args = append(t.Args, "-test."+flag)
		default:
			t.Args = append(t.Args, word)
		}
	}
	return t, nil
}

// valueOf returns the value of the last flag with a name, and the other flags.
func valueOf(flags []string, name string) (value string, others []string) {
	for _, flag := range flags {
		if own, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), name+"="); ok {
			value = own
		} else {
			others = append(others, flag)
		}
	}
	return value, others
}

// setWhole reads -benchtime, which sets the length of a whole round.
func (r *Run) setWhole(value string) (err error) {
	r.Whole, r.WholeCalls = 0, 0
	if calls, isCount := strings.CutSuffix(value, "x"); isCount {
		r.WholeCalls, err = strconv.Atoi(calls)
	} else {
		r.Whole, err = time.ParseDuration(value)
	}
	if err != nil || r.Whole <= 0 && r.WholeCalls <= 0 {
		return fmt.Errorf("-benchtime %q is neither a duration nor a count such as 100x", value)
	}
	return nil
}

// testArgs are the flags of GOFLAGS that go test would hand on to the binary.
func (s *Scratch) testArgs() (args []string) {
	for _, flag := range s.goFlags {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if name == "short" || name == "parallel" || name == "failfast" {
			args = append(args, "-test."+strings.TrimLeft(flag, "-"))
		}
	}
	return args
}
