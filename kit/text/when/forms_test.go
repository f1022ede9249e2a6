package when

import "testing"

func TestOrdinaryTextIsSparedEveryPattern(t *testing.T) {
	for _, text := range []string{"我对花生过敏", "我的车位是 b2-117", "my parking space is 42", "the market decides in the end"} {
		if mayHoldClock(text) {
			t.Errorf("%q may hold a clock", text)
		}
		for _, f := range forms {
			if f.isCued(text) {
				t.Errorf("%q is a cue for %s", text, f.pattern())
			}
		}
	}
}
