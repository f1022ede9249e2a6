package runner

import "testing"

func TestATestsNameIsNoWall(t *testing.T) {
	for output, want := range map[string]bool{
		"FAILED tests/test_login.py::test_captcha_render": false,
		"--- FAIL: TestLogin/login required":              false,
		"src/captcha.js:3: oops":                          false,
		"E   assert status 403 == 200":                    false,
		"Please solve the reCAPTCHA":                      true,
		"FAILED a.py::test_a\nError: 401 Unauthorized":    true,
	} {
		if sign := wallIn(output); (sign != "") != want {
			t.Errorf("%q gives %q", output, sign)
		}
	}
}
