package words

const longestSmallTalk = 120

// The words of which small talk is made.
const (
	zhSmallTalk = `你好|您好|在吗|在不在|早安|早上好|早|午安|下午好|晚安|晚上好|再见|拜拜|谢谢|多谢|感谢|谢|辛苦|麻烦|好的|好|收到` +
		`|明白|知道|可以|行|没问题|没事|不用|不客气|继续|是的|对|嗯|哦|噢|哈|嘿|嗨|啊|呀|啦|吧|了|你|还|我|没|记得|记住` +
		`|吗|太|棒|不错|测试`
	enSmallTalk = `ping|pong|test|testing|hi|hello|hey|yo|there|good|morning|afternoon|evening|night|bye|goodbye|thanks|thank|thx` +
		`|you|so|much|a|lot|ok|okay|k|yes|yeah|yep|no|nope|sure|cool|nice|great|perfect|got|it|sounds|go|on|ahead` +
		`|continue|please|lol|haha|how|are|heartbeat_ok|no_reply`
)

var smallTalk = NewPattern(`^(?:[\s\pP\pS]|` + zhSmallTalk + `|\b(?:` + enSmallTalk + `)\b)*$|^/\w+`)

// HasSubstance reports whether a message is more than a greeting, an acknowledgement or a slash command.
func HasSubstance(message string) bool {
	return len(message) > longestSmallTalk || !smallTalk.In(Fold(message))
}

var yes = NewPattern(`^\s*(?:y|yes|ok|是的?|好的?|可以|确认)\PL*$`)

// IsYes reports whether an answer typed in a terminal agrees.
func IsYes(answer string) bool { return yes.In(Fold(answer)) }
