package timing

import (
	"slices"
	"strconv"
	"time"

	"ganglion/kit/text/words"
)

var (
	zoneName = words.NewPattern(`(?:\p{Han}[国洲]|北京|美[东西]|纽约|伦敦|东京|日本|香港|当地|那边)时间|[东西][一二三四五六七八九十]+区` +
		`|\b(?:utc|gmt)(?: ?[+-]\d\d?)?\b|\b(?:[ecmp][sd]?t|ces?t|bst|ist|jst|sgt|hkt|ae[sd]t)\b` +
		`|\b(?:eastern|pacific|central|mountain|their|his|her|local|london|york|beijing|china|tokyo|uk) time\b` +
		`|\b(?:standard|daylight|summer) time\b` +
		`|(?:\bus|\d ?[ap]m|:\d\d) (?:eastern|pacific|central|mountain)\b`)
	// zoneID is matched as typed, since its letter case is part of it.
	zoneID     = words.NewPattern(`\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|US)/[A-Z]\w+`)
	fixedZone  = words.NewPattern(`^(?:utc|gmt) ?([+-]\d+)?$`)
	chinasZone = words.NewPattern(`^(?:北京|中国|香港|东八区|beijing|china|hkt|sgt)`)
)

// NamesZone reports whether a text says which time zone its times are in.
func NamesZone(text string) bool { return zoneID.In(text) || zoneName.In(words.Fold(text)) }

// NamesOtherZone reports whether it names one that is not known to keep the time of now's zone all year.
func NamesOtherZone(text string, now time.Time) bool {
	isOther := func(name string) bool {
		zone, known := zoneOf(name)
		return !known || !sameOffset(now, zone) || !sameOffset(now.AddDate(0, 6, 0), zone)
	}
	return slices.ContainsFunc(append(zoneID().FindAllString(text, -1), zoneName().FindAllString(words.Fold(text), -1)...), isOther)
}

func zoneOf(name string) (zone *time.Location, known bool) {
	const hour = 3600
	if match := fixedZone().FindStringSubmatch(name); match != nil {
		hours, _ := strconv.Atoi(match[1]) // Plain UTC has none.
		return time.FixedZone(name, hours*hour), true
	}
	if chinasZone.In(name) {
		return time.FixedZone(name, 8*hour), true
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil && zoneID.In(name)
}

func sameOffset(at time.Time, zone *time.Location) bool {
	_, here := at.Zone()
	_, there := at.In(zone).Zone()
	return here == there
}
