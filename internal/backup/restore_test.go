package backup

import "testing"

func TestALogGetsTheEventsThatItLacksAndNoneThatAForgetAltered(t *testing.T) {
	const (
		ours    = `{"time":"09:00:00","action":"save","id":"a"}` + "\n"
		theirs  = `{"time":"09:00:00","action":"save","id":"b"}` + "\n"
		clear   = `{"time":"10:00:00","action":"correct","before":"Zorblax"}` + "\n"
		altered = `{"time":"10:00:00","action":"correct"}` + "\n"
	)
	if got := string(eventsNotIn([]byte(ours+altered), []byte(ours+theirs+clear))); got != theirs {
		t.Errorf("got %q", got)
	}
}
