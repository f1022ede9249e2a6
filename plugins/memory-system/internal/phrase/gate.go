package phrase

import "ganglion/sdk"

// Every message that Parse takes holds one of these, which a test proves of each form. They are plain strings, parted by "|".
// A pick from a list holds none: the plugin awaits that.
const (
	zhGate = "记|忘|偏好|回忆|回想|来着|说过|讲过|提过|聊过|起过|到过" +
		"|存一|存下|存到|存进|存入|存了|存着|存过|存的|存些|存有|存关|存我|存什|存啥|存哪|存多" +
		"|么知道|咋知道|何知道|哪知道|里知道|儿知道|会知道|个知道|晓得|得知|学到|学了|档案|画像|撤销|撤回|告诉|分享给|共享给"
	enGate = "remember|recall|forget|memor|preference|in mind|know about me|what you know about|everything you know about" +
		"|a note|mental note|take note|note down|note th|note for|noted|jot |save this|save that|store this|store that|saved|stored" +
		"|you to save|told you|i told|i tell|i said|i say|i mention|i shared|i ever |i previously |i already " +
		"|how do you know|how did you know|how do u know|how did u know|did you get|did u get|u learn|ve learn|my profile|undo " +
		"|that down|this down|it down|share this with|share that with|share it with"
)

// Gates are what the host matches, so that most messages never reach Parse. They are wider than it is: Parse decides.
func Gates() []sdk.Phrase {
	return []sdk.Phrase{
		{Intent: "memory_words_zh", Pattern: zhGate},
		{Intent: "memory_words_en", Pattern: enGate},
	}
}
