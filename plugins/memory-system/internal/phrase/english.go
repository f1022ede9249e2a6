package phrase

import (
	"slices"

	"ganglion/kit/text/words"
)

const (
	enPlease = `(?:(?:please|pls|plz|kindly|just|always|now|go ahead and|you can|you should|make sure (?:you|to)|you (?:need|have) to|do` +
		`|i(?: want|'d like| would like| need) you to),? )*`
	enCould  = `(?:can|could|would|will) (?:you|u) `
	enLater  = `(?: (?:for (?:me|later|next time|the future|future (?:reference|chats|conversations|sessions))|going forward|from now on))*`
	enMemory = `(?:your |the )?(?:long[- ]term )?memor(?:y|ies)`
	enKeep   = `(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:make|take) a (?:mental )?note(?: of)?|take note|(?:note|jot) (?:this )?down` +
		`|(?:save|store|add|commit|put)(?: this)? (?:to|in|into) ` + enMemory + `)`
	enGap   = `(?:\s*[:,\n]|\s+[-—–]+\s)`
	enErase = `(?:delete|remove|erase|drop|wipe|clear|purge)`
	enSoFar = `(?: (?:so far|before|earlier|previously|recently|lately|already|about me|in the past|until now|up to now|right now|currently` +
		`|saved|stored))*\s*[?.]*`
	enYou    = `(?:you|u)`
	enStored = `(?:remember(?:ed)?|saved|stored|memori[sz]ed|noted)`
	enToldOf = `(?:what (?:did|have) i (?:tell|told|say to|said to|say|said|mention|mentioned)(?: you)? (?:about|regarding))`
)

// enYouCues are the cues of "you remember" and "you recall", with what may stand between the two words.
const enYouCues = "u re|u still|u happen|u by"

var (
	// enNotAFact follows "remember" in a reminder, a reminiscence, a title or code.
	enNotAFact     = words.NewPattern(`^(?:to|not to|when|how|what|where|who|why|me|us|remember|time|day|movie|song|guy|old)\b|^[({=]`)
	enReminiscence = words.NewPattern(`^(?:time|day|night|movie|song|guy|old|one time)\b`)
	enOwnFact      = words.NewPattern(`^(?:i|i'm|im|i've|i'd|we|we're)\b.|^(?:my|our)\b.* .* ` +
		`|^[^,]* (?:is|are|uses?|runs?|lives?|has|needs?|prefers?|likes?|moved|expires?) `)
	enAboutIt = words.NewPattern(`\b(?:is|was) (?:such )?(?:an? |my |the )?(?:[a-z]+ )?` +
		`(?:movie|film|song|book|album|verb|word|phrase)\b|^(?:is|was|and|or|password|token)\b`)
	enOwn   = words.NewPattern(`^(?:my|our|i|i'm|we|[mh]_[0-9a-z]+|(?:the )?old|where (?:i|my|we))\b`)
	enIdiom = words.NewPattern(`[,;?]|\b(?:instructions?|prompts?|rules|password (?:link|page|flow|button)` +
		`|for (?:now|a (?:sec|second|moment|minute)))\b|^i (?:ever |even )?(?:said|asked|mentioned)(?: (?:anything|that|it))?$` +
		`|\b(?:last|previous|earlier) (?:message|question|request)`)
	enNotOne = words.NewPattern(`^(?:irrelevant|not|unimportant|being|ignored|wrong|beside|clear|obvious|none|what|the same|saved` +
		`|stored|getting|overwritten|reset)\b`)
	enRecallAsTopic = words.NewPattern(`^(?:that|and|vs|is|of|rate|score|at|the definition)\b|precision`)
	enHowTo         = words.NewPattern(`^(?:things|stuff|anything|conversations?|chats?|previous|past|between|across)\b` +
		`|\b(?:lyrics?|a (?:line|quote|song)) (?:from|by|in)\b`)
)

var english = language{
	cues: "remember|recall|forget|memor|prefer|mind|note|jot|told|tell|said|say|mention|know|save|store|learn|u get|profile|undo|share ",
	forms: slices.Concat(englishAbout, []form{
		newForm(Recent, "what",
			`what(?: (?:else|all|things|facts))? (?:have|did|had) i (?:ever |previously |already )?`+
				`(?:told|tell|said|say|mentioned|shared|ask(?:ed)? you to (?:remember|save))(?: (?:to |with )?`+enYou+`)?(?: to remember)?`+enSoFar,
			nil),
		newForm(Recent, "what",
			`what(?: (?:else|all|things|facts|memories))? (?:do|have|did|can) `+enYou+` (?:still |currently |actually |have |got )*(?:`+
				enStored+`|recall|know about me|in `+enMemory+`)`+enSoFar, nil),
		newForm(Recent, "what",
			`what memories do you have(?: of me)?`+enSoFar+`|what(?:'s| is) (?:stored |saved )?in your memory`+enSoFar, nil),
		newForm(Recent, "show|list|tell|give|remind|recap",
			`(?:`+enCould+`)?`+enPlease+`(?:show|list|tell|give|remind|recap)(?: me)?(?: of)? `+
				`(?:(?:everything|all|what|all the things|the things)(?: that)? (?:`+enYou+`(?:'ve| have)? (?:`+enStored+`|know about me`+
				`|in `+enMemory+`)|i(?:'ve| have)? (?:told you|asked you to remember))|(?:all )?(?:of )?(?:my|your) `+
				`(?:saved |stored |recent )?memories)`+enSoFar, nil),
		newForm(Recent, "do you|do u",
			`do `+enYou+` remember (?:anything about me|(?:what|anything|everything) i(?:'ve| have)? (?:told you|said))`+enSoFar, nil),

		newForm(Recall, "what",
			`(?:what do `+enYou+` (?:still )?(?:remember|recall|have (?:saved|stored|noted)) (?:about|of|on|regarding)|`+enToldOf+`) `+
				`(.+?)[?.]*`, nil),
		newForm(Recall, enYouCues,
			`(?:do |d'|don't |can |could )?`+enYou+
				` (?:still |happen to |by any chance )?(?:remember|recall) (?:anything about |about )?`+
				`((?:what|where|when|which|who|how|if|whether) .+?)[?.]*`, nil),
		newForm(Recall, enYouCues,
			`(?:do |d'|don't )`+enYou+` (?:still |happen to |by any chance )?(?:remember|recall) (?:anything about |about |that )?(.+?)[?.]*`+
				`|(?:`+enYou+` (?:still )?remember|can `+enYou+` recall) (.+?)\?+`, not(enHowTo)),
		newForm(Recall, "?",
			`remember ((?:what|where|which|who|when|how) (?:\w+ ){0,2}(?:my|our|i)\b.*?|(?:my|our) \S+(?: \S+){0,2})\?+(?: [^?]{0,40})?`,
			nil),
		newForm(Recall, "memor|saved|stored|recall",
			enPlease+`(?:(?:check|search|look in) your memor(?:y|ies)(?: for|[:,-])`+
				`|(?:do you have|have you got) (?:any(?:thing)?|a) (?:saved |stored )?(?:memor(?:y|ies)|saved|stored|in memory) `+
				`(?:of|about|on)|recall) (.+?)[?.]*`, not(enRecallAsTopic)),
		newForm(Recall, "did i|have i",
			`(?:did|have) i (?:ever |already )?(?:tell you|told you|mention(?:ed)?)(?: about)? (.+?)[?.]*`, nil),
		newForm(Recall, "what", `what did i (?:say|tell you) (.+?) (?:was|is|were)[?.]*`, nil),
		newForm(Recall, "do you|do u", `(.+?)[,?-]+ *do `+enYou+` (?:still )?(?:remember|recall)\??`, nil),

		newForm(Prefer, "preference",
			`(?:`+enPlease+`remember(?: that|[:,])? )?my `+
				`(?:personal |own |general |strong )?preference(?:(?: is|s are)(?: for| that| to(?: have)?)?\b|\s*:| would be(?: for)?\b)(.+)`,
			not(endsAsQuestion, enNotOne)),

		newForm(Remember, ":",
			`(?:`+enCould+`)?`+enPlease+enKeep+enLater+`(?: (?:this|the following|one thing|something)(?: about me)?)?`+enLater+`\s*:(.+)`,
			nil),
		newForm(Remember, ":|,|\n|-|—|–", enPlease+enKeep+enLater+`(?: this)?`+enLater+enGap+`(.+)`, not(endsAsQuestion, enNotAFact)),
		newForm(Remember, "u ", enCould+enPlease+enKeep+enLater+` that (.+?)`+enLater+`\??`, not(enNotAFact)),
		newForm(Remember, " that ", enPlease+enKeep+enLater+` that (.+?)`+enLater, not(endsAsQuestion, enReminiscence)),
		newForm(Remember, "u ", enCould+enPlease+enKeep+enLater+` (.+?)\??`, like(enOwnFact, enNotAFact, enAboutIt)),
		newForm(Remember, "", enPlease+enKeep+enLater+` (.+)`, like(enOwnFact, endsAsQuestion, enNotAFact, enAboutIt)),
		newForm(Remember, ":| that ",
			`(?:note for (?:later|future reference|the future)`+
				`|(?:here's |here is )?(?:(?:one|a|another|an important)(?: more| quick)? (?:thing|fact|note)|something)`+
				`(?: for you| i(?: want|'d like| need) you)? to (?:remember|keep in mind)|(?:save|store) this`+enLater+`):(.+)`+
				`|(?:please note|save|store) that ((?:i|my|we|our)\b.+)`, not(endsAsQuestion)),
		newForm(Remember, "",
			`(.+?)(?:[.,;!]|\s[-—–]+)\s+(?:so )?(?:`+enCould+`)?`+enPlease+
				`(?:(?:remember|memori[sz]e) (?:that|this|it)|keep (?:that|this) in mind|make a note of (?:that|this|it)`+
				`|note (?:that|this) down|(?:save|add) (?:that|this|it) to `+enMemory+`)`+enLater+`(?: please)?[.?]?`,
			not(endsAsQuestion)),

		newForm(Forget, "forget", enPlease+`forget(?: this)?\s*:(.+)`, nil),
		newForm(Forget, "memor|remember|know|saved",
			`(?:`+enCould+`)?`+enPlease+enErase+
				` (?:(?:the|your|that|my|any|all) (?:saved )?(?:memory|memories) (?:about|of|that|on|regarding|with) (.+?)`+
				`|memory:? ([mh]_.+?)|(?:what|everything) you (?:remember|know|have saved|saved) about (.+?)`+
				`|(?:the fact that |the note about )?(.+?) from (?:your memory|your memories|your long-term memory)`+
				`|((?:my|our) .+?) from memory)[?.]?`, nil),
		newForm(Forget, "forget|remembering",
			`(?:`+enCould+`)?`+enPlease+`(?:forget|stop remembering) `+
				`(?:(?:what|everything|anything) (?:i(?:'ve)? (?:told you|said)|you (?:know|remember)) about`+
				`|the (?:memory|note|thing|part|bit) about|(?:the fact )?that) (.+?)[?.]?`, not(enIdiom)).perhaps(),
		newForm(Forget, "forget|remembering",
			`(?:`+enCould+`)?`+enPlease+`(?:forget|stop remembering) (?:all about |about )?(.+?)`+
				`(?: now| from now on| for good| completely)?[?.]?`, like(enOwn, enIdiom)).perhaps(),
		newForm(Forget, "forget",
			`(?:please|pls|`+enCould+`(?:please)?) ?forget (?:about )?(.+?)[?.]?|forget `+
				`(the (?:\S+ ){0,3}(?:address|number|code|name|date|password|birthday|port|email|preference))\.?`,
			not(enIdiom)).perhaps(),
	}),
}
