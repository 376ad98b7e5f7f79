package framework

import (
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// A translator turns a plain file's pattern into that of a Hint, or into "" if it is not a name.
type translator func(pattern string) (string, error)

// searchTypes holds the plain shapes' search types that look for names. A group need not give one.
var searchTypes = map[string]translator{
	"":                      fromNames,
	"annotation_name":       fromNames,
	"method_signature":      fromNames,
	"annotation_name_regex": fromRegex(""),
	"method_name_regex":     fromRegex(""),
	"class_name_regex":      fromRegex(`(?:\.[^.]+)?`), // A class guards through its members too.
}

func whyNotNamed(searchType string) string {
	reason := fmt.Sprintf("a %q search is not for the name of a guard", searchType)
	if meant := spelling.Nearest(searchType, slices.Sorted(maps.Keys(searchTypes))[1:]); meant != "" {
		reason += fmt.Sprintf("; did you mean %q?", meant)
	}
	return reason
}

var (
	dottedName = lazyregexp.New(`^[\pL_][\pL\pN_]*(?:\.[\pL_][\pL\pN_]*)*(?:\.\*)?$`)
	// The analyser writes a nested class with a dot, and a constructor as "new".
	analyserSpelling = strings.NewReplacer("$", ".", "#", ".", "<init>", "new")
)

// fromNames reads a name or a signature, or several with | between them. A final .* stands for any member.
func fromNames(pattern string) (string, error) {
	var alternatives []string
	for name := range strings.SplitSeq(pattern, "|") {
		if end := strings.IndexAny(name, ":("); end >= 0 {
			name = name[:end]
		}
		name = analyserSpelling.Replace(strings.TrimPrefix(strings.TrimSpace(name), "@"))
		if !dottedName().MatchString(name) {
			return "", nil
		}
		// Imports may leave any tail of the name, but a bare wildcard would match everything.
		name, anyMember := strings.CutSuffix(name, ".*")
		parts := strings.Split(name, ".")
		last := len(parts) - 1
		expression := strings.Repeat("(?:", last+1) + `.*\.)?`
		for _, qualifier := range parts[:last] {
			expression += qualifier + `\.)?`
		}
		if expression += parts[last]; anyMember {
			expression += `\..+`
		}
		alternatives = append(alternatives, expression)
	}
	return "^(?:" + strings.Join(alternatives, "|") + ")$", nil
}

// fromRegex reads an expression that must match a whole simple or qualified name, which tail may follow.
func fromRegex(tail string) translator {
	return func(pattern string) (string, error) {
		if _, err := compilePattern(pattern); err != nil || pattern == "" {
			return "", err
		}
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return "", err
		}
		dropAnchors(tree)
		return `(?:^|\.)(?:` + tree.String() + ")" + tail + "$", nil
	}
}

// dropAnchors removes ^ and $, which meant the ends of a simple name and would miss it in a qualified one.
func dropAnchors(re *syntax.Regexp) {
	if slices.Contains([]syntax.Op{syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine}, re.Op) {
		re.Op = syntax.OpEmptyMatch
	}
	for _, sub := range re.Sub {
		dropAnchors(sub)
	}
}
