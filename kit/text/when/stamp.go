package when

import (
	"strconv"
	"time"
)

// Seconds since 1970 from here on are after 1973, and milliseconds likewise; a smaller number is a date such as 20260502, or a count.
const leastSeconds, leastMilliseconds, mostMilliseconds = 1e8, 1e11, 1e13

// ParseStamp is Parse for a time that a program wrote, which may also be seconds or milliseconds since 1970, with a fraction.
func ParseStamp(text string, zone *time.Location) (time.Time, error) {
	switch number, err := strconv.ParseFloat(text, 64); {
	case err == nil && number >= leastMilliseconds && number < mostMilliseconds:
		return time.UnixMilli(int64(number)).In(zone), nil
	case err == nil && number >= leastSeconds && number < leastMilliseconds:
		return time.UnixMilli(int64(number * 1000)).In(zone), nil
	}
	return Parse(text, zone)
}
