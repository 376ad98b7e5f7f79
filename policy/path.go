package policy

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scratch holds one segment on the stack. A longer segment moves to the heap.
type scratch [128]byte

// PlainPath reports whether every server reads an escaped path in the same way. It does not
// if the path has a dot segment, a doubled or encoded slash, a backslash, a semicolon, a
// control character, a query, a fragment, invalid UTF-8, or an escape that is bad or doubled.
func PlainPath(path string) bool {
	if path == "/" {
		return true
	}
	if !strings.HasPrefix(path, "/") {
		return false
	}
	for rest, more := trimPath(path), true; more; {
		var text string
		if text, rest, more = strings.Cut(rest, "/"); !plainSegment(text) {
			return false
		}
	}
	return true
}

// A form says what work a path needs before it is matched. Most need none.
type form uint8

const (
	needsFolding form = 1 << iota
	// needsDecoding also means that only PlainPath can tell whether the path is plain.
	needsDecoding
	anyForm = needsFolding | needsDecoding
)

var byteForms = func() (forms [256]form) {
	for c := range forms {
		switch {
		case 'A' <= c && c <= 'Z':
			forms[c] = needsFolding
		case !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_.~/", rune(c)):
			forms[c] = anyForm
		}
	}
	return forms
}()

func formOf(path string) (f form) {
	if path == "" || path[0] != '/' {
		return anyForm
	}
	for i := 1; i < len(path); i++ {
		c := path[i]
		if f |= byteForms[c]; (c == '/' || c == '.') && path[i-1] == '/' {
			return anyForm
		}
	}
	return f
}

// trimPath drops the first slash and a final one.
func trimPath(path string) string { return strings.TrimSuffix(strings.TrimPrefix(path, "/"), "/") }

func plainSegment(escaped string) bool {
	if !plainText(escaped) {
		return false
	}
	if escaped != "" && escaped[0] != '.' && escaped[0] != '%' {
		return true
	}
	// Some servers trim the spaces around a segment, which may leave nothing or a dot segment.
	var buffer scratch
	text := bytes.Trim(unescape(buffer[:0], escaped), " ")
	return len(text) > 0 && string(text) != "." && string(text) != ".."
}

func plainText(escaped string) bool {
	simple := true
	for i := range len(escaped) {
		switch c := escaped[i]; {
		case c == '?', c == '#', c == ' ', unsafeByte(c), c == '%' && !startsEscape(escaped[i:]):
			return false
		case c == '%', c >= utf8.RuneSelf:
			simple = false
		}
	}
	if simple {
		return true
	}
	var buffer scratch
	text := unescape(buffer[:0], escaped)
	for i, c := range text {
		if unsafeByte(c) || startsEscape(text[i:]) {
			return false
		}
	}
	return utf8.Valid(text)
}

func unsafeByte(c byte) bool { return c < ' ' || c == 0x7f || c == '/' || c == '\\' || c == ';' }

func startsEscape[T string | []byte](text T) bool {
	return len(text) >= 3 && text[0] == '%' && hexDigit(text[1]) < 16 && hexDigit(text[2]) < 16
}

// hexDigit is 16 for a byte that is not one.
func hexDigit(c byte) byte {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= lower && lower <= 'f':
		return lower - 'a' + 10
	}
	return 16
}

// unescape appends the decoded text to out. Unlike url.PathUnescape, it need not allocate.
func unescape(out []byte, escaped string) []byte {
	for {
		i := strings.IndexByte(escaped, '%')
		if i < 0 || !startsEscape(escaped[i:]) {
			return append(out, escaped...)
		}
		out = append(append(out, escaped[:i]...), hexDigit(escaped[i+1])<<4|hexDigit(escaped[i+2]))
		escaped = escaped[i+3:]
	}
}

// fold appends text without its letter case. Going through upper case also joins the
// letters, such as the long s and the dotless i, that some servers take for ASCII ones.
func fold(out, text []byte) []byte {
	for len(text) > 0 {
		if c := text[0]; c < utf8.RuneSelf {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			out, text = append(out, c), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		out, text = utf8.AppendRune(out, unicode.ToLower(unicode.ToUpper(r))), text[size:]
	}
	return out
}

// fits reports whether a decoded segment is the texts with at least one byte between each two.
func fits(texts []string, segment []byte) bool {
	first, last := texts[0], texts[len(texts)-1]
	if len(texts) == 1 {
		return string(segment) == first
	}
	end := len(segment) - len(last)
	if end <= len(first) || string(segment[:len(first)]) != first || string(segment[end:]) != last {
		return false
	}
	at := len(first)
	for _, text := range texts[1 : len(texts)-1] {
		for at++; at+len(text) < end && string(segment[at:at+len(text)]) != text; {
			at++
		}
		if at += len(text); at >= end {
			return false
		}
	}
	return true
}
