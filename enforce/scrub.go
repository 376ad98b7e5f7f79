package enforce

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// maxField bounds what a caller can put in a record. A longer value is hashed whole,
// since cutting it could leave half an address.
const maxField = 512

var (
	email = regexp.MustCompile(`[^\s/@]+@[^\s/]+`)
	jwt   = regexp.MustCompile(`eyJ[\w-]+\.[\w.-]+`)
	ipv4  = regexp.MustCompile(`\d{1,3}(?:\.\d{1,3}){3,}`)
	// colons may hold an IPv6 address.
	colons = regexp.MustCompile(`[0-9A-Fa-f.]*(?::[0-9A-Fa-f.]*){2,}`)
)

// A scrubber is the key with which personal data and tokens are hashed.
type scrubber []byte

func (s scrubber) scrub(text string) string {
	if len(text) > maxField {
		return s.hash(text)
	}
	if strings.Contains(text, "@") {
		text = email.ReplaceAllStringFunc(text, func(address string) string { return s.hash(strings.ToLower(address)) })
	}
	if strings.Count(text, ":") > 1 {
		text = colons.ReplaceAllStringFunc(text, func(run string) string {
			// A run may have more than the address, such as a port, so parsing it would miss some.
			if strings.Count(run, ":") >= 6 || strings.Contains(run, "::") && (run == text || strings.ContainsAny(run, "0123456789")) {
				return s.hash(strings.ToLower(run))
			}
			return run
		})
	}
	if strings.Contains(text, ".") {
		text = ipv4.ReplaceAllStringFunc(jwt.ReplaceAllStringFunc(text, s.hash), s.hash)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// scrubPath keeps a path as it was sent, unless its escapes hide something to hash.
// It drops what follows a mark after which servers take session identifiers and queries.
func (s scrubber) scrubPath(path string) string {
	if i := strings.IndexAny(path, ";?#"); i >= 0 {
		path = path[:i+1]
	}
	if len(path) > maxField {
		return s.hash(path)
	}
	plain := path
	for previous := ""; plain != previous; {
		previous, plain = plain, unescape(plain)
	}
	if scrubbed := s.scrub(plain); scrubbed != strings.ToValidUTF8(plain, "\uFFFD") {
		return scrubbed
	}
	return s.scrub(path)
}

func (s scrubber) hash(text string) string {
	mac := hmac.New(sha256.New, s)
	mac.Write([]byte(text))
	return "h_" + hex.EncodeToString(mac.Sum(nil)[:8])
}
