// Package secret takes the secrets in a goal to its scripts through the environment, so that the model never sees them.
package secret

import (
	"fmt"
	"strings"

	"ganglion/kit/redact"
)

const variable = "GANGLION_HIDDEN_%d"

// Values are secrets, in the order of their variables' numbers.
type Values []string

// In finds the secrets in some titles. Give the goal's first, so that all its parts have them under the same numbers.
func In(titles []string) Values { return redact.Values(strings.Join(titles, "\n")) }

// Hide puts each secret's variable in its place.
func (v Values) Hide(text string) string { return redact.Named(text, v, "$"+variable) }

// Environ gives the variables as NAME=VALUE.
func (v Values) Environ() (variables []string) {
	for i, value := range v {
		variables = append(variables, fmt.Sprintf(variable+"=%s", i+1, value))
	}
	return variables
}
