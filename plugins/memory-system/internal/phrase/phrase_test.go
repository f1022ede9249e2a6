package phrase

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/durable"
	"ganglion/sdk/sdktest"
)

// The messages in testdata are model-written and model-labelled.
func TestLabelledMessages(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.jsonl")
	for _, file := range files {
		cases, err := durable.ReadLines[struct{ Message, Intent, Text string }](file)
		if err != nil || len(cases) == 0 {
			t.Fatal(file, err)
		}
		for _, c := range cases {
			if got := Parse(c.Message); cmp.Or(string(got.Intent), "none") != c.Intent || c.Text != "" && got.Text != c.Text {
				t.Errorf("%q gave %+v, want %s %q", c.Message, got, c.Intent, c.Text)
			}
		}
	}
}

func TestASecondRequestIsSplitOff(t *testing.T) {
	for message, want := range map[string]Phrase{
		"记住 我对花生过敏，然后帮我推荐个餐厅":                                    {Intent: Remember, Text: "我对花生过敏", AsksMore: true},
		"记住我住在杭州，明天天气怎么样？":                                       {Intent: Remember, Text: "我住在杭州", AsksMore: true},
		"Remember that I'm vegan and suggest a dinner":           {Intent: Remember, Text: "I'm vegan", AsksMore: true},
		"Remember my flight is CA981. What's the weather there?": {Intent: Remember, Text: "my flight is CA981", AsksMore: true},
		"记住 报销：先填单，然后把发票交给财务":                                    {Intent: Remember, Text: "报销：先填单，然后把发票交给财务"},
		"记住 三件事：买菜，写周报，请假":                                       {Intent: Remember, Text: "三件事：买菜，写周报，请假"},
		"Remember that to relax I cook and write poetry":         {Intent: Remember, Text: "to relax I cook and write poetry"},
		"记住 先跑测试，再发布":                                            {Intent: Remember, Text: "先跑测试，再发布"},
		"记住：\n1. 备份\n2. 升级":                                      {Intent: Remember, Text: "1. 备份\n2. 升级"},
		"记住 “周五发版”":                                              {Intent: Remember, Text: "周五发版"},
	} {
		if got := Parse(message); got != want {
			t.Errorf("%q gave %+v", message, got)
		}
	}
}

func TestTheTextIsAlwaysAsTyped(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"记住", "請記住", "忘记", "REMEMBER that ", "forget my ", "吗", "？",
		"：", "　", "\n", "我的偏好是", "İ", "，然后帮我"}))
	sdktest.Property(t, func(t *rapid.T) {
		message := strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), "")
		if got := Parse(message); !strings.Contains(message, got.Text) || got.Intent != "" && got.Intent != Recent && got.Text == "" {
			t.Fatalf("%q gave %+v", message, got)
		}
	})
}
