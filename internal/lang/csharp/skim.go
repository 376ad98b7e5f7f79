package csharp

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// declaresType reports whether a token is the keyword of a type's declaration, and no constraint or variable.
func declaresType(before, t token) bool {
	switch string(t.text) {
	case "class", "struct", "interface", "enum":
		return !before.is(":") && !before.is(",") && !before.is("@")
	case "record":
		return len(before.text) == 0 || slices.Contains(beforeRecord, string(before.text))
	}
	return false
}

var beforeRecord = strings.Fields("public internal private protected sealed abstract partial readonly file ; { } ]")

// A skimmer reads the tokens of a file.
type skimmer struct {
	lang.Outline
	all     []token
	closing []int
}

func skim(text []byte) lang.Outline {
	all, release := listTokens(preprocess(text))
	defer release()
	s := &skimmer{all: all}
	s.closing = partners(s.all)
	// typeEnd and blockEnd are where the outermost type, and a block of extension members, end.
	typeEnd, blockEnd := -1, -1
	for i, t := range s.all {
		switch {
		case t.is("namespace") && s.Package == "":
			s.Package, _ = s.dotted(i + 1)
		case t.is("global") && s.at(i+1).is("using"):
			s.globalUsing(i + 2)
		case declaresType(s.at(i-1), t) && s.at(i+1).isWord() && !declaresType(t, s.at(i+1)):
			name, end := s.header(i + 1)
			if i > typeEnd {
				s.Types, typeEnd = append(s.Types, name), end
			}
		case t.is("[") && !s.at(i-1).isWord(), t.is(",") && s.at(i+2).is("]"):
			name, _ := s.dotted(i + 1)
			add(&s.Annotations, strings.TrimSuffix(name[strings.LastIndexByte(name, '.')+1:], "Attribute"))
		case t.is("extension") && (s.at(i+1).is("(") || s.at(i+1).is("<")) && !s.at(i-1).isWord():
			_, blockEnd = s.header(i)
		case t.is("(") && (i < blockEnd || s.at(i+1).is("this") && s.at(i+2).isWord()):
			add(&s.Extensions, s.methodBefore(i))
		}
	}
	return s.Outline
}

func add(list *[]string, word string) {
	if word != "" && !slices.Contains(*list, word) {
		*list = append(*list, word)
	}
}

func (s *skimmer) at(i int) token {
	if i < 0 || i >= len(s.all) {
		return token{}
	}
	return s.all[i]
}

// dotted reads a qualified name, and returns the position after it.
func (s *skimmer) dotted(i int) (name string, next int) {
	if s.at(i).is("global") && s.at(i+1).is(":") {
		i += 3
	}
	for ; s.at(i).isWord(); i += 2 {
		if name += string(s.all[i].text); !s.at(i + 1).is(".") {
			return name, i + 1
		}
		name += "."
	}
	return name, i
}

func (s *skimmer) globalUsing(i int) {
	static, alias := s.at(i).is("static"), ""
	if static {
		i++
	}
	target, next := s.dotted(i)
	if s.at(next).is("=") {
		alias = target
		target, _ = s.dotted(next + 1)
	}
	s.Imports = append(s.Imports, using(1, alias, target, static))
}

// header reads a type's declaration from its name on, and returns where its body ends.
func (s *skimmer) header(i int) (name string, end int) {
	name = string(s.all[i].text)
	if i++; s.at(i).is("<") {
		count := 1
		for ; i < len(s.all) && !s.all[i].is(">"); i++ {
			if s.all[i].is(",") {
				count++
			}
		}
		name = ir.GenericName(name, count)
	}
	for inBases := false; i < len(s.all) && !s.all[i].is(";"); i++ {
		switch t := s.all[i]; {
		case t.is("{"):
			return name, s.closing[i]
		case t.is("("):
			i = max(i, s.closing[i])
		case t.is(":"):
			inBases = true
		case inBases && t.isWord():
			add(&s.Supertypes, string(t.text))
		}
	}
	return name, i
}

// methodBefore is the name in front of a list of parameters, and of any type parameters.
func (s *skimmer) methodBefore(i int) string {
	if i--; s.at(i).is(">") {
		for i > 0 && !s.all[i].is("<") {
			i--
		}
		i--
	}
	return string(s.at(i).text)
}
