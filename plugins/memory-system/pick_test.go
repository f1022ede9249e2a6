package memory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

// listOfThree leaves a list open, and gives its texts in the order shown. Other memories hold the numbers.
func (r rig) listOfThree() []string {
	r.T.Helper()
	for _, text := range []string{"体检预约在周三", "体检报告在抽屉", "体检中心电话打不通", "孩子在 1 班", "药每次吃1-2片", "车停在 2 号位",
		"The first floor is rented"} {
		r.save(text)
	}
	listed := texts(sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: "体检"}).Candidates)
	reply := r.Say(owner, "忘记 体检").Reply
	for i, text := range listed {
		holds(r.T, reply, fmt.Sprintf("%d. %s", i+1, text))
	}
	return listed
}

func (r rig) goneSince(before []string) (gone []string) {
	now := r.current()
	for _, text := range before {
		if !slices.Contains(now, text) {
			gone = append(gone, text)
		}
	}
	return gone
}

func TestANumberOrAnOrdinalPicksFromTheList(t *testing.T) {
	for answer, places := range map[string][]int{
		"忘记 1": {1}, "2": {2}, "第三条": {3}, "忘记第二个": {2}, "删掉最后一条": {3}, "忘记 １和３": {1, 3},
		"forget the first one": {1}, "Forget #2": {2}, "忘记 1-2": {1, 2}, "忘记 2到3": {2, 3}, "忘记前两个": {1, 2},
		"忘记 倒数第二个": {2}, "forget the last two": {2, 3}, "forget 4": nil, "忘记 1 和 9": nil,
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			listed := r.listOfThree()
			before, reply := r.current(), r.Say(owner, answer).Reply
			var want []string
			for _, place := range places {
				want = append(want, listed[place-1])
			}
			sdktest.Equal(t, r.goneSince(before), slices.Sorted(slices.Values(want)))
			holds(t, reply, want...)
		})
	}
}

func TestAListIsOnePersonsAndEndsWhenTheTalkMovesOn(t *testing.T) {
	r := newRig(t)
	r.listOfThree()
	before := r.current()
	r.Say(stranger, "忘记 1")
	r.Say(sdktest.OwnerInGroup, "忘记 1")
	r.Say(owner, "帮我写一个周报的提纲，列出三个要点")
	sdktest.Equal(t, r.Say(owner, "2").Handled, false)
	r.Say(owner, "忘记 1")
	sdktest.Equal(t, r.goneSince(before), nil)
}

func TestWordsThatMatchByChanceDeleteNothing(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{"The catalog is on shelf 17", "门牌是 3021", "我在上海南站附近上班", "Ask Al about it"} {
		r.save(text)
	}
	before := r.current()
	for _, request := range []string{"forget cat", "forget 17", "忘记 302", "忘记 班", "forget it", "forget al", "忘记 在"} {
		r.Say(owner, request)
		if gone := r.goneSince(before); len(gone) > 0 {
			t.Errorf("%q deleted %q", request, gone)
		}
	}
}

func TestAnIDDeletesThatMemoryAndNoneThatMentionsIt(t *testing.T) {
	r := newRig(t)
	id := r.save("The spare key is under the mat")
	r.save("See " + id + " before you travel")
	holds(t, r.Say(owner, "forget `"+id+"`").Reply, "under the mat")
	holds(t, r.Say(owner, "forget "+id).Reply, "Nothing was forgotten")
	sdktest.Equal(t, r.current(), []string{"See " + id + " before you travel"})
}

func TestTheReplyDoesNotRepeatAP0Memory(t *testing.T) {
	r := newRig(t)
	id := r.save("The safe opens with the brass key", api.SaveInput{Privacy: api.P0})
	result := sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: id})
	sdktest.Equal(t, result.Forgotten, []string{id})
	lacks(t, fmt.Sprint(result, result.Render("en")), "brass")
}

func TestAForgetSparesOtherMemoriesThatShareAWordOrAnID(t *testing.T) {
	r := newRig(t)
	r.save("my address is 12 Elm Street")
	r.save("my address is 5 Oak Road")
	r.save("Elm trees need pruning in March")
	r.Say(owner, "忘记 Elm")
	lacks(t, r.Stored("ganglion"), "pruning")
	holds(t, r.Stored("ganglion"), "12 Elm Street")

	r.save("the gate is painted green")
	file := r.Stored(memoryDir + "/" + today())
	line := file[strings.LastIndex(file, "- [id:"):]
	r.Write(memoryDir+"/"+today(), file+strings.Replace(line, "the gate is painted green", "the boiler was serviced", 1))
	r.Say(owner, "忘记 gate is painted")
	sdktest.Equal(t, r.current(), []string{"my address is 5 Oak Road", "the boiler was serviced"})
}

func TestANewSecretSaysThatItReplacesOneAndNotWhich(t *testing.T) {
	r := newRig(t)
	old := r.save("我的银行卡密码是 246810")
	reply := r.Say(owner, "记住 我的银行卡密码是 975310").Reply
	holds(t, reply, "取代", old)
	lacks(t, reply, "246810")
}
