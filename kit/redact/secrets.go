// Package redact finds passwords, keys and personal details in Chinese and English text, and masks them.
//
// It knows a secret by its label, by its place in a command or an address, by a vendor's shape or by a checksum.
// In a short remark, a small classifier also judges the tokens that have no label. All of it runs in your process, with no network.
//
// It masks only the text that you pass it, so call [Secrets] before you store, log or send one. It goes by patterns, so it misses
// a few secrets and masks a few look-alikes. It keeps nothing: take the [Values] first if you need them again.
package redact

import (
	"fmt"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[redacted]"

// Secrets replaces each password, key, and card or identity number in text with Marker.
func Secrets(text string) string {
	return Replace(text, func(string) string { return Marker })
}

// HasSecret reports whether Secrets would change text.
func HasSecret(text string) bool { return len(find(text)) > 0 }

// Values gives the secrets in a text, each once.
func Values(text string) (values []string) {
	for _, secret := range find(text) {
		if value := text[secret.start:secret.end]; !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// Replace puts something of the caller's choice in each secret's place.
func Replace(text string, with func(secret string) string) string {
	found := find(text)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, secret := range found {
		out.WriteString(text[copied:secret.start])
		out.WriteString(with(text[secret.start:secret.end]))
		copied = secret.end
	}
	return out.String() + text[copied:]
}

// Echoes is Secrets for what a command printed. That can repeat one of the command's secrets with no label before it.
func Echoes(output string, secrets []string) string {
	const shortest = 4
	for _, secret := range secrets {
		if len(secret) >= shortest {
			output = strings.ReplaceAll(output, secret, Marker)
		}
	}
	return Secrets(output)
}

// Named puts a name in the place of each of the secrets, for a model that is to use them unseen. layout takes the secret's number, from 1.
func Named(text string, secrets []string, layout string) string {
	return Replace(text, func(secret string) string {
		if at := slices.Index(secrets, secret); at >= 0 {
			return fmt.Sprintf(layout, at+1)
		}
		return Marker
	})
}

// BeforeClipped drops an end that may be the start of a token, or of a password in an address. Secrets finds only whole ones.
func BeforeClipped(clipped string) string {
	const rest = "x7Kq9ZpL2mWv8RtY4bNc6HdF3gJs5Ae1Uo0i@host"
	t := newText(clipped + rest)
	end := len(clipped)
	for _, secret := range t.inTyped(inOrder(slices.Concat(inSyntax(t), vendorTokens(t)))) {
		if secret.start < end && !portNumber().MatchString(clipped[secret.start:]) {
			end = secret.start
		}
	}
	return clipped[:end]
}

var portNumber = lazy(`^\d{1,5}$`)

// HidesCode reports whether masking could hide from a reader something that a shell would run.
func HidesCode(text string) bool {
	return slices.ContainsFunc(Values(text), func(secret string) bool { return strings.ContainsAny(secret, " \t\r\n`;|&<>(") })
}

// find gives the places of the secrets, in order and apart.
func find(typed string) []span {
	t := newText(typed)
	found := slices.Concat(
		inSyntax(t),
		afterLabels(t),
		checkedNumbers(t),
		seedPhrases(t),
		chineseSeedPhrases(t),
		vendorTokens(t),
		inRemark(t),
	)
	return t.inTyped(inOrder(found))
}

// inOrder sorts places, and joins those that touch.
func inOrder(found []span) []span {
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	merged := found[:1]
	for _, next := range found[1:] {
		if last := &merged[len(merged)-1]; next.start <= last.end {
			last.end = max(last.end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
