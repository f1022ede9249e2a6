package redact

import (
	"strings"
	"time"

	bip39 "github.com/cosmos/go-bip39"
)

// The things that have long numbers, and are no secret.
const (
	enNumbered = `order|tracking|invoice|parcel|shipment|ticket|serial|imei|iccid|barcode|isbn|reference|transaction|timestamp|[_a-z]id`
	zhNumbered = `订单|单号|快递|运单|流水|编号|序列号|条码|票号`
)

var (
	// grouped is a long number, whole or in groups of three to six digits.
	grouped = lazy(`\b(?:\d{6} \d{8} \d{3}[\dx]|\d{13,19}x?|\d{4,6}(?:[ -]\d{3,6}){2,4}x?)\b`)
	iban    = lazy(`\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b`)
	// One number in ten passes a checksum by chance, so a label that names something else outweighs it.
	otherNumber = lazy(`(?:` + enNumbered + `|` + zhNumbered + `)[^,.;。]{0,16}$|[./=_-]$`)
)

// checkedNumbers finds bank cards, Chinese identity numbers and IBANs by their checksums.
func checkedNumbers(t text) (found []span) {
	const fewestDigits = 12
	if count(t.ascii, isDigit) < fewestDigits {
		return nil
	}
	for stretch := range runs(t.lower, func(b byte) bool { return isAlnum(b) || b == ' ' || b == '-' }) {
		if count(t.lower[stretch.start:stretch.end], isDigit) < fewestDigits {
			continue
		}
		for _, match := range grouped().FindAllStringIndex(t.lower[stretch.start:stretch.end], -1) {
			if number, ok := t.checked(span{stretch.start + match[0], stretch.start + match[1]}); ok {
				found = append(found, number)
			}
		}
		for _, match := range iban().FindAllStringIndex(t.even[stretch.start:stretch.end], -1) {
			if number := (span{stretch.start + match[0], stretch.start + match[1]}); isIBAN(t.even[number.start:number.end]) {
				found = append(found, number)
			}
		}
	}
	return found
}

var separators = strings.NewReplacer(" ", "", "-", "")

// checked also tries the number without its last group, which may be the card's security code.
func (t text) checked(number span) (span, bool) {
	written := t.lower[number.start:number.end]
	digits := separators.Replace(written)
	if isChineseID(digits) {
		return number, true
	}
	shorter := separators.Replace(written[:max(0, strings.LastIndexAny(written, " -"))])
	return number, (isCard(digits) || len(shorter) == 16 && isCard(shorter)) && !otherNumber().MatchString(t.before(number.start, 48))
}

var issuer = lazy(`^(?:3[47]\d{13}|3[068]\d{12}|(?:4\d|5[1-5]|2[2-7]|35)\d{14}|(?:6\d|95|4\d)\d{14,17})$`)

// isCard checks the issuer's range and length, and Luhn's sum.
func isCard(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0 && issuer().MatchString(digits)
}

// isChineseID checks the date of birth, and the sum of GB 11643.
func isChineseID(digits string) bool {
	if len(digits) != 18 {
		return false
	}
	born, err := time.Parse("20060102", digits[6:14])
	sum := 0
	for i := range 17 {
		sum = (sum + int(digits[i]-'0')) * 2 % 11
	}
	return err == nil && born.Year() >= 1900 && born.Year() < 2100 && digits[17] == "10x98765432"[sum]
}

func isIBAN(written string) bool {
	code := separators.Replace(written)
	remainder := 0
	for _, b := range []byte(code[4:] + code[:4]) {
		if isDigit(b) {
			remainder = (remainder*10 + int(b-'0')) % 97
		} else {
			remainder = (remainder*100 + int(b-'A') + 10) % 97
		}
	}
	return len(code) >= 15 && remainder == 1
}

// seedPhrases finds twelve or more words in a row from the list that wallets use, numbered or not.
func seedPhrases(t text) (found []span) {
	const fewest = 12
	var phrase span
	length := 0
	end := func() {
		if length >= fewest {
			found = append(found, phrase)
		}
		length = 0
	}
	for word := range runs(t.lower, isLetter) {
		if _, listed := bip39.ReverseWordMap[t.lower[word.start:word.end]]; !listed {
			end()
			continue
		}
		if length > 0 && word.start-phrase.end > len(", 12. ") {
			end()
		}
		if length == 0 {
			phrase.start = word.start
		}
		phrase.end = word.end
		length++
	}
	end()
	return found
}

var spacedCharacters = lazy(`(?:\p{Han}[ 、,]){11,}\p{Han}`)

// chineseSeedPhrases finds twelve or more single characters, as wallets show them.
func chineseSeedPhrases(t text) (found []span) {
	if !containsAny(t.lower, []string{"钱包", "恢复", "助记", "token", "wallet"}) {
		return nil
	}
	for _, match := range spacedCharacters().FindAllStringIndex(t.lower, -1) {
		found = append(found, span{match[0], match[1]})
	}
	return found
}
