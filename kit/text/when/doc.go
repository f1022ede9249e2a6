// Package when reads every date and time.
//
// [Find] and [FindPast] pick them out of talk, in Chinese and English. [Parse] and [ParseStamp] read a field that holds
// one time and nothing else. [Clocks] finds times of day that belong to no date, as in a schedule.
package when
