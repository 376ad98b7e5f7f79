package source

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/document"
)

// Decode turns text as editors save it into UTF-8 with Unix line ends.
func Decode(data []byte) ([]byte, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		data = []byte(document.Text(data))
	}
	if bytes.IndexByte(data, 0) >= 0 || len(data) > 0 && data[0] < '\t' {
		return nil, errors.New("it is not text")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// Minified reports whether a text is a bundle, whose names mean nothing and which is slow to parse.
func Minified(text []byte) bool {
	const leastSize, leastLine = 10_000, 500
	return len(text) > leastSize && len(text)/(bytes.Count(text, []byte("\n"))+1) > leastLine
}
