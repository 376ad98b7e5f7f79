package java

import (
	"bytes"
	"slices"

	"github.com/whocan-dev/whocan/internal/lang"
)

// skim reads the words of a file, passing over comments and strings.
func skim(text []byte) lang.Outline {
	var outline lang.Outline
	var previous []byte
	inSupertypes, annotation, declaresAnnotation := false, false, false
	add := func(list *[]string, word []byte) {
		word = word[bytes.LastIndexByte(word, '.')+1:]
		if !slices.ContainsFunc(*list, func(s string) bool { return s == string(word) }) {
			*list = append(*list, string(word))
		}
	}
	for i := 0; i < len(text); {
		if !inWord(text[i]) {
			inSupertypes = inSupertypes && text[i] != '{' && text[i] != ';'
			annotation = annotation || text[i] == '@'
			i += skipped(text[i:])
			continue
		}
		start := i
		for i < len(text) && inWord(text[i]) {
			i++
		}
		word := text[start:i]
		if annotation {
			add(&outline.Annotations, word)
		}
		switch string(previous) {
		case "package":
			outline.Package = string(word)
		case "class", "interface", "enum", "record":
			add(&outline.Types, word)
			if declaresAnnotation {
				add(&outline.AnnotationTypes, word)
			}
		case "extends", "implements":
			inSupertypes = true
		}
		if inSupertypes {
			add(&outline.Supertypes, word)
		}
		previous, declaresAnnotation, annotation = word, annotation, false
	}
	return outline
}

func inWord(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c == '.' || c >= 0x80
}

// skipped is the length of the comment or literal that starts text, or else 1.
func skipped(text []byte) int {
	until := func(from int, end string) int {
		if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
			return from + n + len(end)
		}
		return len(text)
	}
	switch c := text[0]; {
	case c != '/' && c != '"' && c != '\'':
	case bytes.HasPrefix(text, []byte("//")):
		return until(2, "\n")
	case bytes.HasPrefix(text, []byte("/*")):
		return until(2, "*/")
	case bytes.HasPrefix(text, []byte(`"""`)):
		for i := 3; i < len(text); i++ {
			if bytes.HasPrefix(text[i:], []byte(`"""`)) {
				return i + 3
			}
			if text[i] == '\\' {
				i++
			}
		}
	case c != '/':
		for i := 1; i < len(text); i++ {
			if text[i] == c || text[i] == '\n' {
				return i + 1
			}
			if text[i] == '\\' {
				i++
			}
		}
	}
	return 1
}
