// Package param is the one type for a strategy's settings, which the counters and the harness share.
package param

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Param is a setting that changes a strategy's speed, and never its answer.
type Param struct {
	Name    string `json:"name"`
	Default int    `json:"default"`
	// Values are all that are allowed. Tuning tries each.
	Values []int `json:"values"`
	// Names, if it is set, has one for each value, which users write in its place.
	Names []string `json:"names,omitempty"`
}

// Spell writes a value as a user does.
func (p Param) Spell(value int) string {
	if at := slices.Index(p.Values, value); at >= 0 && at < len(p.Names) {
		return p.Names[at]
	}
	return strconv.Itoa(value)
}

// Parse reads NAME=VALUE as a setting of a strategy that has some parameters.
func Parse(strategy string, params []Param, setting string) (name string, value int, err error) {
	name, text, _ := strings.Cut(setting, "=")
	at := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
	if at < 0 {
		return "", 0, fmt.Errorf("%s has no parameter %q", strategy, name)
	}
	var allowed []string
	for _, value := range params[at].Values {
		if text == params[at].Spell(value) {
			return name, value, nil
		}
		allowed = append(allowed, params[at].Spell(value))
	}
	return "", 0, fmt.Errorf("the parameter %s of %s must be one of %v", name, strategy, allowed)
}
