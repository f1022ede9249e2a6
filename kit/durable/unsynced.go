package durable

// AppendUnsynced is AppendBounded without the wait for the disk, for values that a power cut may lose, such as counts.
// Other processes see them at once. Hold the lock.
func AppendUnsynced[T any](path string, maxBytes int, values ...T) error {
	lines, err := EncodeLines(values...)
	if err != nil || len(lines) == 0 {
		return err
	}
	if err := appendFile(path, lines, false); err != nil {
		return err
	}
	return dropOlderHalf(path, maxBytes)
}
