package build

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A statement of a Groovy or Kotlin script has its text, and those of the blocks that it is given.
type statement struct {
	text string
	body []statement
}

var scriptToken = lazyregexp.New(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'{3}.*?'{3}|"(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w.]+|.`)

func isComment(token string) bool {
	return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
}

// parseScript splits a script at line ends and braces, and drops its comments.
func parseScript(text string) []statement {
	tokens := scriptToken().FindAllString(text, -1)
	var block func() []statement
	block = func() (statements []statement) {
		var written strings.Builder
		var body []statement
		depth, last := 0, ""
		end := func() {
			if text := strings.TrimSpace(written.String()); text != "" || body != nil {
				statements = append(statements, statement{text, body})
			}
			written.Reset()
			body = nil
		}
		for len(tokens) > 0 {
			token := tokens[0]
			tokens = tokens[1:]
			switch {
			case isComment(token):
				continue
			case token == "}":
				end()
				return statements
			case token == "{" && written.Len() == 0 && len(statements) > 0:
				statements[len(statements)-1].body = append(statements[len(statements)-1].body, block()...)
			case token == "{":
				body = append(body, block()...)
			case depth <= 0 && (token == ";" || token == "\n" && last != ","):
				end()
			case token == "(", token == "[":
				depth++
				written.WriteString(token)
			case token == ")", token == "]":
				depth--
				written.WriteString(token)
			case written.Len() > 0 || strings.TrimSpace(token) != "":
				written.WriteString(token)
			}
			if strings.TrimSpace(token) != "" {
				last = token
			}
		}
		end()
		return statements
	}
	var all []statement
	for len(tokens) > 0 { // A stray brace does not end the script.
		all = append(all, block()...)
	}
	return all
}
