// Package platforms uses the built command as a person would, with no POSIX shell.
// scripts/emulate compiles these tests for Windows and for arm64, and runs them under Wine and qemu.
package platforms
