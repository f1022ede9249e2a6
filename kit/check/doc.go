// Package check knows what a check consists of: the scripts and tests that work must not change in order to pass it.
package check
