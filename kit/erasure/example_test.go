package erasure_test

import (
	"fmt"

	"ganglion/kit/erasure"
)

func ExamplePhrases_Mask() {
	phrases := erasure.Of("Mr Quillfeather")
	fmt.Println(phrases.Mask("Rent is due on Friday.\nPay mr  quillfeather in cash."))
	// Output:
	// Rent is due on Friday.
	// [forgotten]
}
