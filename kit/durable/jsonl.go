package durable

import (
	"bytes"
	"encoding/json"
	"os"
)

// EncodeLines gives one line of JSON for each value, with text left unescaped.
func EncodeLines[T any](values ...T) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

// AppendLines adds values to a JSON Lines file.
func AppendLines[T any](path string, values ...T) error {
	lines, err := EncodeLines(values...)
	if err != nil || len(lines) == 0 {
		return err
	}
	return Append(path, lines)
}

// AppendBounded adds values to a log, and drops its older half when it passes maxBytes. Hold the lock.
func AppendBounded[T any](path string, maxBytes int, values ...T) error {
	if err := AppendLines(path, values...); err != nil {
		return err
	}
	return dropOlderHalf(path, maxBytes)
}

// dropOlderHalf does nothing to a log that is within maxBytes.
func dropOlderHalf(path string, maxBytes int) error {
	if info, err := os.Stat(path); err != nil || info.Size() <= int64(maxBytes) {
		return nil //nolint:nilerr // With nothing to add, there may be no file.
	}
	content, err := Read(path)
	if err != nil {
		return err
	}
	_, newer, _ := bytes.Cut(content[len(content)-maxBytes/2:], []byte("\n"))
	return Write(path, newer)
}

// WriteLines replaces a JSON Lines file.
func WriteLines[T any](path string, values []T) error {
	lines, err := EncodeLines(values...)
	if err != nil {
		return err
	}
	return Write(path, lines)
}

// ReadLines reads one of our own JSON Lines logs. It passes over a line that a
// crash tore or that was garbled since; DamageIn finds those.
func ReadLines[T any](path string) ([]T, error) {
	content, err := Read(path)
	var values []T
	for line := range bytes.Lines(content) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			values = append(values, value)
		}
	}
	return values, err
}

// Damage is the lines of a JSON Lines file that are not JSON.
type Damage struct {
	Numbers []int
	Lines   []byte
}

// DamageIn finds none in a file that is missing.
func DamageIn(path string) (damage Damage, err error) {
	content, err := Read(path)
	number := 0
	for line := range bytes.Lines(content) {
		number++
		if len(bytes.TrimSpace(line)) > 0 && !json.Valid(line) {
			damage.Numbers = append(damage.Numbers, number)
			damage.Lines = append(damage.Lines, line...)
		}
	}
	return damage, err
}
