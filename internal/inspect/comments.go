package inspect

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/scan"
)

func isSource(name string) bool {
	return slices.ContainsFunc(scan.Languages(), func(l *lang.Language) bool { return l.Owns(name) })
}

// Each of these matches a comment as its last group. The other alternatives pass over strings.
var (
	slashComment = lazyregexp.New(`(?s)"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|(//[^\n]*|/\*.*?(?:\*/|$))`)
	hashComment  = lazyregexp.New(`(?m)((?:^[ \t]*[;!]|(?:^|[ \t])#).*)`)
	xmlComment   = lazyregexp.New(`(?s)(<!--.*?(?:-->|$))`)
	// anyComment is for a fragment whose language and line ends are not known.
	anyComment = lazyregexp.New(`(?s)"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|((?:[\s(,]//|\s#\s).*|[^\w/*]/\*.*?(?:\*/|$))`)
)

// withoutComments keeps every line where it is. It refuses a file whose comments it cannot tell, or that is all prose.
func withoutComments(name string, text []byte) ([]byte, error) {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".java":
		return syntax.Java().WithoutComments(text)
	case ".cs":
		return syntax.CSharp().WithoutComments(text)
	case ".php":
		return syntax.PHP().WithoutComments(text)
	case ".rb":
		return syntax.Ruby().WithoutComments(text)
	case ".py":
		return syntax.Python().WithoutComments(text)
	case ".ts", ".mts", ".cts":
		return syntax.TypeScript().WithoutComments(text)
	case ".js", ".jsx", ".tsx", ".mjs", ".cjs":
		return syntax.TSX().WithoutComments(text)
	case ".go", ".mod", ".gradle", ".kt", ".kts", ".json":
		return []byte(drop(slashComment(), string(text))), nil
	case ".yaml", ".yml", ".properties", ".toml", ".ini", ".cfg":
		return []byte(drop(hashComment(), string(text))), nil
	case ".xml":
		return []byte(drop(xmlComment(), string(text))), nil
	case ".txt":
		if strings.HasPrefix(path.Base(name), "requirements") {
			return []byte(drop(hashComment(), string(text))), nil
		}
	}
	return nil, errors.New("only source, settings and build files are shown")
}

func drop(comments *regexp.Regexp, text string) string {
	var kept strings.Builder
	at := 0
	for _, found := range comments.FindAllStringSubmatchIndex(text, -1) {
		if from, to := found[2], found[3]; from >= 0 {
			kept.WriteString(text[at:from] + " " + strings.Repeat("\n", strings.Count(text[from:to], "\n")))
			at = to
		}
	}
	return kept.String() + text[at:]
}

// Quote prepares a fragment of code that was not read through the Box, such as a note in a scan's evidence.
func (b *Box) Quote(fragment string) string {
	// Before any bracket, what looks like a comment is a URL pattern.
	if open := strings.IndexAny(fragment, "({"); b.options.HideComments && open >= 0 {
		fragment = fragment[:open] + drop(anyComment(), fragment[open:])
	}
	return redactConstants(redactKeys(fragment))
}
