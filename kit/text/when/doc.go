// Package when reads dates and times.
//
// [Find], [FindAhead] and [FindPast] pick them out of talk, in Chinese and English, lunar dates and holidays too.
// [Parse] and [ParseStamp] read a field that holds
// one time and nothing else. [Clocks] finds times of day that belong to no date, as in a schedule.
//
// You give it the present time and the zone, since it reads no clock. It does not read schedules that recur, and formats nothing.
package when
