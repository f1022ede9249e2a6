package words

import (
	"strings"
	"testing"
)

func TestFiguresInAnySpelling(t *testing.T) {
	for text, want := range map[string]float64{
		"1,870": 1870, "３.５": 3.5, "5k": 5000, "3万": 30000, "三万二": 32000, "两千八": 2800, "一百零五": 105, "十五": 15, "八十三": 83,
		"一九九四": 1994, "二十万": 200000, "twenty-six": 26, "two hundred and six": 206, "three thousand": 3000,
	} {
		if got := Figures(text); len(got) != 1 || got[0].Value != want || !got[0].Counts {
			t.Errorf("%q gave %+v", text, got)
		}
	}
	for _, figure := range Figures("一直在四川, the one") {
		if figure.Counts {
			t.Errorf("%+v counts", figure)
		}
	}
}

func TestSentencesCoverAMessageAsTyped(t *testing.T) {
	if got := strings.Join(Sentences("Room 2.47 is mine. 對嗎？\nOK"), "|"); got != "Room 2.47 is mine.|對嗎？|OK" {
		t.Error(got)
	}
	const dictated = "今天堵了一路到公司都十點多了開會又被說了一頓煩得很對了我的備份放在哪個硬盤來著"
	parts := Sentences(dictated)
	if len(parts) < 3 || !strings.HasPrefix(dictated, parts[0]) || !strings.HasSuffix(dictated, parts[len(parts)-1]) {
		t.Error(parts)
	}
}
