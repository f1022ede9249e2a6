package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each secret is between « and ». All are made up.
const typedSecrets = `I set the bank password to «Harbour7lights» this evening
my password is «swordfish»
at the back gate just key in «6620»
the bike lock is set to «0418»
跟快递员说进楼输«880412»
取钱的六位数是«502277»
the tablet's bedtime code is now «3391»
the scanned letters open with «MARL2291»
her social is «523-11-0942»
in case I'm locked out, recovery takes «k2f9-77ad»
the PIN this month: «902213»
钱包恢复：«山 河 纸 桥 风 粮 白 灯 浪 村 铁 冬»
staging box, deploy / «Vn@2031leaf»
the office safe is «31 08 66»
行李的锁是«417»
微博小号mm是«tuanzi_808kk»
钥匙盒拨«3 9 1 4»
the code for the side entrance is «5180»
老家院门«663018»，别忘了
«2904» works on the side gate
the password to my laptop is «Tr0ub4dor»
my gmail password is «correct horse battery staple»
Netflix pw: «marmalade», don't share it
changed the router password to «blue-heron» yesterday, FYI
wifi password «daffodil»
username bob password «lantern»
«Kite!2931» is my work password
«7719» is the PIN for the debit card
pwd=«Abcd9876»
the code for the garage door is «4471#»
my backup codes are «4821-9913, 7720-1183»
passport number «E12345678»
my SSN is «078-05-1120»
router login admin / «hunter22»
I locked myself out, so the password I picked this time was «Zq8!mmPa2»
the shed padlock is «5502», by the way
小区门禁«7731#»
按«660912»就能开门
my pasword on the forum is now «oldkettle41»
sign in to the portal with «Reed&Wren4»
the password, should you need it, is «Marigold»
我的PIN码是 «739104»
支付密码，«135790»
邮箱密码：　«hunter6xx»
保險箱密碼是«１９８８０７»
门锁密码«八八六六二一»
«246810»是我的取款密码
微信密码我改成了«xiaoyu520»
家里wifi密码«sunflower»别告诉别人
压缩包密码是«天王盖地虎»
QQ邮箱授权码是 «kqzvbnmwertyuiop»
钱包助记词是 «legal winner thank year wave sausage worth useful legal winner thank yellow»
«letter advice cage absurd amount doctor acoustic avoid letter advice cage above»
钱包私钥是 «0x7d1e55aa03c94b6f8e2d1c0b9a8f7e6d5c4b3a291807f6e5d4c3b2a190817263»
智谱的key是 «3f9a1c0b7d2e4f6a8b9c0d1e2f3a4b5c.Ab3dEf6hIj9kLm2n»
豆包的 key 是 «7b1f0c52-3e0a-4c7d-9a55-0f6f2d9c8e11»
高德key «5c1d9e7f3a2b4c6d8e0f1a3b5c7d9e2f»
pay with «4111 1111 1111 1111» please
工资卡«6222021234567890128»
我的是«11010519491231002X»
send it to «GB82 WEST 1234 5698 7654 32»
openclaw config set gateway.auth.token «9f3a7c1e5b0d2048a6c9e1f3b5d7a901»
openclaw config set channels.feishu.appSecret '«plainword»'
npm config set //registry.example.test/:_authToken «abcdef»
aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG/bPxRfiCY»
curl -f https://api.telegram.org/bot7000000001:«AAHmadeUpForThisTest0123456789abcde»/sendMessage
https://open.feishu.cn/open-apis/bot/v2/hook/«0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d»
https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«693a91f6-7aa1-4bc4-97a0-0ec2sifa5aaa»
https://oapi.dingtalk.com/robot/send?access_token=«5f2e8d1c0b9a»&timestamp=1
Server=db;User Id=sa;Password=«Pa55word»;Encrypt=true
数据库的用这个«dapi0123456789abcdef9f3a7c1e5b0d2048»，别外传
linear gave me «lin_api_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8s9T0».`

const lookAlikes = `My password manager is Bitwarden
Pin the image to 20250314
my locker is 2208
示例里写 sk-xxxxxxxxxxxxxxxxxxxx
use postgres://USER:PASSWORD@host/db
my recovery key is written out
他的财富密码是复利
密码页的色值是#0A84FF，需求单是UX-3310
npm i Babel@7
the new door was 1450 dollars
the promo code is 4410
会议室在1806，进门要刷脸
门锁型号是5820
the gate opens at 0630
--- PASS: TestLogin2 (0.01s)
my password is stored in 1Password
the wifi password is on the fridge
my password is too weak
The password is 12 characters long
I forgot my password again
what is my password?
password reset is broken on staging
the API key is in .env
the key is under the mat
the key to good bread is patience
the primary key is user_id
the API key is OPENAI_API_KEY
token limit is 128000
the LED is on pin 13
the error code is 50012
my zip code is 94110
[sudo] password for bob: Sorry, try again.
fatal: could not read Password for 'https://example.test': terminal prompts disabled
password = getpass.getpass()
login(user=user, password=args.password)
mysql -u root -p mydb
docker login --password-stdin < token.txt
openclaw config set gateway.port 18789
openclaw config set gateway.auth.token "$TOKEN"
order number 4111111111111111 has shipped
my card ends in 4242
my passport expires in 2031
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me@laptop
fixed the token bug in commit 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b
buy milk eggs bread butter cheese apples onions rice pasta flour sugar coffee
the safe cost 1200 dollars
speech to text over the API with curl; use the mini model, or whisper-1.
the benchmark exits with 134 before any edit: aborted
the shop opens at 0900
to reset the password call 95588
the login page is on port 8443
门禁卡补办要 1000 元
我的密码管理器是 Bitwarden
密码是我的生日
密码在抽屉里的本子上
密码是8位的
密码太简单了，要改
公司密码每90天换一次
密码忘了怎么办
身份证放在卧室抽屉里
快递单号 773012345678901
我的手机号是13800138000
lost my phone, so new number: 07700 900456. write a text to send round
to get in, ring +44 7700 900 123
门打不开就打 138 0013 8000
the gate answers to (415) 555-0134
这个模型的 token 上限是 8192
钥匙在门口鞋柜上
助记词抄在纸上了`

func TestSecretsAsPeopleTypeThem(t *testing.T) {
	for line := range strings.SplitSeq(typedSecrets, "\n") {
		before, rest, _ := strings.Cut(line, "«")
		secret, after, _ := strings.Cut(rest, "»")
		got := Secrets(before + secret + after)
		if !strings.HasPrefix(got, before+Marker) || strings.Contains(got[len(before):], secret[len(secret)-3:]) || Secrets(got) != got {
			t.Errorf("%s gave %s", line, got)
		}
	}
}

func TestTalkAboutSecretsIsOrdinary(t *testing.T) {
	for line := range strings.SplitSeq(lookAlikes, "\n") {
		if got := Secrets(line); got != line {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func TestAnOutputLosesItsCommandsSecrets(t *testing.T) {
	if got := Echoes("sent lantern, got 401", Values("tool --password lantern")); got != "sent [redacted], got 401" {
		t.Error(got)
	}
}

func TestMaskingChangesOnlyWhatItFinds(t *testing.T) {
	pieces := strings.Fields(strings.NewReplacer("«", " ", "»", " ").Replace(typedSecrets + " " + lookAlikes))
	pieces = append(pieces, "\xff", "\n", " ", " ", `"`, "'", "：", "“", "”", "=")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), rapid.SampledFrom([]string{"", " "}).Draw(t, "gap"))
		if got := Replace(text, func(secret string) string { return secret }); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func BenchmarkSecrets(b *testing.B) {
	for name, text := range map[string]string{"talk": "I went to a support group yesterday and it was so powerful. 下周去杭州出差。", "labels": lookAlikes} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Secrets(text)
			}
		})
	}
}

func TestALockOrALoginIsReadInATextTooLongForTheClassifier(t *testing.T) {
	rest := strings.Repeat("\nSee you on Friday.", mostLines)
	for line, want := range map[string]string{
		"the shed padlock is 5502":              "the shed padlock is " + Marker,
		"按660912就能开门":                           "按" + Marker + "就能开门",
		"sign in to the portal with Reed&Wren4": "sign in to the portal with " + Marker,
	} {
		if got := Secrets(line + rest); got != want+rest {
			t.Errorf("%s gave %q", line, got)
		}
	}
}
