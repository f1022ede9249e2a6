// Package proof holds the tests of the whole pack: faults, leaks, bad input, and the two promises to users.
// `go test` runs a quick, seeded part, and scripts/prove runs them in full.
package proof
