package when

import (
	"fmt"
	"sync"
	"time"

	"github.com/6tail/lunar-go/calendar"
)

// Calendar is how a day of the year is counted.
type Calendar string

// The calendars.
const (
	Gregorian Calendar = ""
	Lunar     Calendar = "lunar"
	SolarTerm Calendar = "term"    // Day is the term's place in the library's list.
	ByWeekday Calendar = "weekday" // The first such Weekday on or after Day.
)

// An Anniversary is a day that comes once a year. The zero value is none.
type Anniversary struct {
	Calendar Calendar     `json:"calendar,omitempty"`
	Month    int          `json:"month,omitempty"`
	Day      int          `json:"day"`
	Weekday  time.Weekday `json:"weekday,omitempty"`
}

// Key is a lasting name for it, which is 05-02 for a Gregorian one.
func (a Anniversary) Key() string { return fmt.Sprintf("%s%02d-%02d", a.Calendar, a.Month, a.Day) }

// In gives its date in a year of its own calendar. A lunar month of 29 days has its 30th on the 29th, as 除夕 does.
func (a Anniversary) In(year int, zone *time.Location) (day time.Time, exists bool) {
	switch a.Calendar {
	case Lunar:
		month := lunarYear(year).GetMonth(a.Month)
		if month == nil || a.Day < 1 || a.Day > 30 {
			return time.Time{}, false
		}
		return julianDay(month.GetFirstJulianDay()+float64(min(a.Day, month.GetDayCount())-1), zone), true
	case SolarTerm:
		return julianDay(lunarYear(year).GetJieQiJulianDays()[a.Day], zone), true
	case ByWeekday:
		earliest := time.Date(year, time.Month(a.Month), a.Day, 0, 0, 0, 0, time.UTC)
		return dayOf(year, a.Month, a.Day+int(a.Weekday-earliest.Weekday()+7)%7, zone)
	}
	return dayOf(year, a.Month, a.Day, zone)
}

// leapGap is the most years between one 29 February and the next.
const leapGap = 8

// From gives its first date that is not before the day of a time.
func (a Anniversary) From(t time.Time) (day time.Time, exists bool) {
	earliest := Midnight(t)
	// The lunar year before this one lasts into January or February.
	for year := t.Year() - 1; year <= t.Year()+leapGap; year++ {
		if day, exists := a.In(year, t.Location()); exists && !day.Before(earliest) {
			return day, true
		}
	}
	return time.Time{}, false
}

// Midnight is the start of a time's day.
func Midnight(t time.Time) time.Time {
	day, _ := dayOf(t.Year(), int(t.Month()), t.Day(), t.Location()) // The day of a time exists.
	return day
}

// AnniversariesOn gives every Anniversary that Find may read and that falls on a day.
func AnniversariesOn(day time.Time) []Anniversary {
	all := []Anniversary{{Month: int(day.Month()), Day: day.Day()}}
	var moving []Anniversary
	for month := 1; month <= 12; month++ {
		first, _ := Anniversary{Calendar: Lunar, Month: month, Day: 1}.From(day.AddDate(0, 0, -29)) // Every month has a first.
		if !first.After(day) {
			date := 1 + int(Midnight(day).Sub(first).Round(24*time.Hour)/(24*time.Hour))
			moving = append(moving, Anniversary{Calendar: Lunar, Month: month, Day: date}, Anniversary{Calendar: Lunar, Month: month, Day: date + 1})
		}
	}
	for _, holiday := range holidays {
		if holiday.on.Calendar == SolarTerm || holiday.on.Calendar == ByWeekday {
			moving = append(moving, holiday.on)
		}
	}
	for _, a := range moving {
		if next, _ := a.From(day); next.Equal(Midnight(day)) {
			all = append(all, a)
		}
	}
	return all
}

// lunarYears spares the astronomy, since the library remembers one year only.
var lunarYears sync.Map

func lunarYear(year int) *calendar.LunarYear {
	known, ok := lunarYears.Load(year)
	if !ok {
		known = calendar.NewLunarYear(year)
		lunarYears.Store(year, known)
	}
	return known.(*calendar.LunarYear)
}

func julianDay(number float64, zone *time.Location) time.Time {
	solar := calendar.NewSolarFromJulianDay(number)
	day, _ := dayOf(solar.GetYear(), solar.GetMonth(), solar.GetDay(), zone) // The library gives real days.
	return day
}
