package redact

import (
	"strings"
	"testing"
)

func TestSecrets(t *testing.T) {
	// Built here, so that no scanner takes this file for a leak.
	random := strings.Repeat("a1B2", 9)
	for format, secret := range map[string]string{
		"curl -H 'Authorization: Bearer §' x":    "abcdef",
		"got bearer § from the server":           random,
		"git clone https://me:§@example.com/r":   "p@ss-w0rd",
		"export OPENAI_API_KEY=§":                "plainword",
		`{"client_secret": "§"}`:                 "two words",
		"mysql -u root -p§ db":                   "hunter2",
		"tool --password § --verbose":            "hunter",
		"curl -u admin:§ localhost":              "hunter",
		"我的密钥是§，别外传":                             "sk-" + random,
		"用这个§登录":                                 "ghp_" + random,
		"key id §":                               "AKIA" + strings.ToUpper(random[:16]),
		"wifi 密码是 §":                             "sunshine",
		"docker login -u bob -p § host":          "hunter",
		"echo § | docker login --password-stdin": "hunter",
		`echo "db:5432:*:bob:§" >> ~/.pgpass`:    "hunter",
		"我的WiFi密码是“§”":                           "Abc99887",
		"密码是：「§」，别外传":                            "芝麻开门",
		"我的密码是§":                                 "１２３４５６",
		"my password is ‘§’":                     "Tr0ub4dor",
		"门禁密码§":                                  "884213",
		"my password is §":                       "Tr0ub4dor",
		"the PIN is §":                           "4821",
		"session §":                              "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random,
		"§":                                      "-----BEGIN RSA PRIVATE KEY-----\n" + random + "\n-----END RSA PRIVATE KEY-----",
	} {
		got := Secrets(strings.Replace(format, "§", secret, 1))
		if strings.Contains(got, secret) || !strings.Contains(got, Marker) || Secrets(got) != got {
			t.Errorf("%q gave %q", format, got)
		}
	}
	for _, text := range []string{
		"my keyboard and the tokenizer", "the token is expired", "password: required", "max_tokens=4096", "TOKEN=$GITHUB_TOKEN",
		"忘记密码怎么办", "commit 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b", "http://localhost:8080/a@b",
		"SyntaxError: Unexpected token '<'", "task-runner-with-a-long-name-2", "我的密码是什么",
	} {
		if got := Secrets(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAClippedSecretIsDropped(t *testing.T) {
	for clipped, want := range map[string]string{
		"Vacuum postgres://admin:Z3c":       "Vacuum postgres://admin:",
		"备份：mysql://root:hunter2@db":        "备份：mysql://root:",
		"Check the repo with ghp_abcde":     "Check the repo with ",
		"Ask with sk-proj-Ab":               "Ask with ",
		"Get https://a.example/v1?key=9fA":  "Get https://a.example/v1?key=",
		"Ping http://localhost:8080":        "Ping http://localhost:8080",
		"Read https://example.com/news/tod": "Read https://example.com/news/tod",
		"Look through the unread mail and":  "Look through the unread mail and",
		"看看有没有新邮件":                          "看看有没有新邮件",
	} {
		if got := BeforeClipped(clipped); got != want {
			t.Errorf("%q became %q", clipped, got)
		}
	}
}

func TestDetails(t *testing.T) {
	for text, want := range map[string]string{
		"电话 138-0013-8000，找老王":                 "电话 ***，找老王",
		"mail me@example.com or 10.0.0.12":     "mail *** or ***",
		"我住在朝阳区建国路88号，周末在家":                    "我住在***，周末在家",
		"The office is at 12 Mill Lane, rm 3.": "The office is at ***, rm 3.",
		"wifi 密码是 sunshine":                    "wifi 密码是 ***",
		"会议室在 3 楼":                             "会议室在 3 楼",
	} {
		if got := Details(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
