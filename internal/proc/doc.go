// Package proc starts processes so that none outlives its parent, on each system.
package proc
