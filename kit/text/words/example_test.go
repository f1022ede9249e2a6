package words_test

import (
	"fmt"

	"ganglion/kit/text/words"
)

func ExampleCanonical() {
	fmt.Println(words.Canonical("車位是 Ｂ２。"))
	fmt.Println(words.Contains(words.Canonical("Our TEAM won!"), "tea"))
	// Output:
	// 车位是b2
	// false
}

func ExamplePattern_Group() {
	// The pattern is written for folded text, and the group comes back as it was typed.
	callMe := words.NewPattern(`^(?:call me|请叫我) ?(.+)`)
	name, ok := callMe.Group(words.NewSpan("請叫我 McAdam"))
	fmt.Println(name.Typed, ok)
	// Output: McAdam true
}
