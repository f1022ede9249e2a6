// Package check knows what a check consists of: the scripts and tests that work must not change in order to pass it.
//
// It reads command lines and shell scripts to name those files. It runs nothing and guards nothing, and does not follow
// what a program imports.
package check
