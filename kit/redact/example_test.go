package redact_test

import (
	"fmt"

	"ganglion/kit/redact"
)

func ExampleSecrets() {
	fmt.Println(redact.Secrets("my password is swordfish"))
	fmt.Println(redact.Secrets("支付密码，135790"))
	fmt.Println(redact.Secrets("my password manager is Bitwarden"))
	// Output:
	// my password is [redacted]
	// 支付密码，[redacted]
	// my password manager is Bitwarden
}

func ExampleEchoes() {
	secrets := redact.Values("tool --password lantern")
	fmt.Println(redact.Echoes("sent lantern, got 401", secrets))
	// Output: sent [redacted], got 401
}
