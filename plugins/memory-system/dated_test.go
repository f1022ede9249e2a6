package memory

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/sdktest"
)

const inUTC = `{"host": {"time_zone": "UTC"}}`

func TestASearchRanksTheDayThatItNamesFirst(t *testing.T) {
	r := rig{sdktest.New(t, inUTC)}
	var lines []string
	for daysAgo, dish := range []string{"rice", "soup", "noodles", "dumplings", "salad"} {
		day := time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly)
		lines = append(lines, fmt.Sprintf(`{"text": "午饭 lunch: %s", "time": "%s 00:00"}`, dish, day))
	}
	r.importLines(lines...)
	holds(t, r.search(owner, "大前天 午饭")[0], "dumplings")
	holds(t, r.search(owner, "lunch day before yesterday")[0], "noodles")
	holds(t, r.search(owner, "lunch 4 days ago")[0], "salad")
}

func TestABareWeekdayFindsNothingByTheDayAlone(t *testing.T) {
	r := rig{sdktest.New(t, inUTC)}
	r.save("the cat is called Miso")
	sdktest.Equal(t, len(r.search(owner, "standup "+time.Now().UTC().Weekday().String())), 0)
}

func TestAMemoryGainsItsDayWithNoOtherPlugin(t *testing.T) {
	r := newRig(t)
	id := r.save("2031年5月2日去医院体检")
	sdktest.Equal(t, r.get(id).Tags, []string{"date:2031-05-02"})
	corrected := sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: id}, Text: "2031年5月9日去医院体检"})
	sdktest.Equal(t, corrected.Tags, []string{"date:2031-05-09"})
	lacks(t, r.get(r.save("the post is at https://example.com/2031/05/02/a")).Tags, api.TagDate)
}

func TestADayIsTaggedOnlyWhereOneDayIsMeant(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, text := range []string{
		"2027年3月前要续签", "博物馆周一闭馆", "周二周四我接孩子", "the library is closed on Monday", "妈妈的生日是三月五号",
		"Niamh was born on 9 February 1999", "her bday is May 4",
	} {
		lacks(t, r.get(r.save(text)).Tags, api.TagDate)
	}
	for _, text := range []string{"周五交房租", "下周三是女儿生日", "three days ago I lost my card", "三个月前换的滤芯"} {
		holds(t, r.get(r.save(text)).Tags, api.TagDate)
	}
	r.importLines(`{"id": "old", "text": "图书馆周一闭馆", "time": "2026-01-01", "tags": ["date:2026-01-05"]}`)
	sdktest.Equal(t, r.get("old").Tags, []string{})
	holds(t, r.Say(owner, "图书馆哪天闭馆").Context, "周一闭馆")
}

func TestADayFindsItsPlansAndAPlanExpiresAfterItsDay(t *testing.T) {
	t.Parallel()
	r := rig{sdktest.New(t, inUTC)}
	tomorrow := time.Now().UTC().AddDate(0, 0, 1)
	r.importLines(
		`{"text": "明天去看牙", "time": "2026-01-01", "cues": ["安排"]}`,
		`{"text": "从1月5日起房租是5300", "time": "2026-01-01"}`,
		fmt.Sprintf(`{"text": "妈妈的生日是%d月%d日", "time": "2026-01-01"}`, tomorrow.Month(), tomorrow.Day()),
		fmt.Sprintf(`{"text": "parcel due %s"}`, tomorrow.Format(time.DateOnly)))
	r.save("明天下午体检")
	for _, found := range []string{r.Say(owner, "明天有什么安排").Context, fmt.Sprint(r.search(owner, "what do I have tomorrow"))} {
		holds(t, found, "体检", "妈妈的生日", "parcel")
		lacks(t, found, "看牙")
	}
	lacks(t, r.Say(owner, "我什么时候去看牙？").Context, "看牙")
	holds(t, r.Say(owner, "我上次是什么时候看牙的？").Context, "(expired: its day is over) 明天去看牙")
	holds(t, r.Say(owner, "我的房租是多少？").Context, "5300")
}

func TestOtherTalkAroundAQuestionDoesNotHideItsMemory(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.save("my dentist is Dr Quellby")
	r.save("备份都在橙色的移动硬盘里")
	holds(t, r.Say(owner, "The meeting overran because two people argued about bogs. Then there was cake. Who is my dentist?").Context, "Quellby")
	holds(t, r.Say(owner, "今天堵了一路到公司都十点多了开会又被说了一顿烦得很对了我的备份放在哪个硬盘来着").Context, "橙色")
}

func TestOnlyAPlanExpires(t *testing.T) {
	t.Parallel()
	r := rig{sdktest.New(t, inUTC)}
	for text, expires := range map[string]bool{
		"今天下午三点开会": true, "Meeting with Bob tonight": true, "Flight from London to Paris tomorrow at 9": true, "Dentist tomorrow after lunch": true,
		"今天搬到杭州了": false, "我对青霉素过敏，明天去医院换药": false, "我欠老王5000块说好1月10日还": false, "from tomorrow I work nights": false,
	} {
		said := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
		line, _ := json.Marshal(api.Memory{ID: text, Text: text, Time: said, Tags: stored.DaysIn(text, said)})
		r.importLines(string(line))
		if r.get(text).Expired != expires {
			t.Errorf("%q: expired is not %v", text, expires)
		}
	}
	sdktest.Equal(t, r.Say(owner, "记得我今天几点开会吗").Handled, false)
}
