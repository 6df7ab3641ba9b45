package host

import "runtime/debug"

const modulePath = "github.com/tourbench/tourbench"

// version is set by the linker for an archive, which is built without module information.
var version string

// Version is the version of tourbench in this binary.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
