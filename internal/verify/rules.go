package verify

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A Meaning is what a rules file says of a status.
type Meaning uint8

// The meanings. The zero Meaning is that of a status that has no rule.
const (
	NotFound Meaning = iota + 1
	NonFinding
)

// Rules list the statuses that say nothing about access control.
type Rules map[int]Meaning

// DefaultRules apply unless a file replaces them.
func DefaultRules() Rules {
	return Rules{
		http.StatusNotFound:   NotFound,
		http.StatusBadRequest: NonFinding, http.StatusConflict: NonFinding, http.StatusUnprocessableEntity: NonFinding,
	}
}

const maxRulesSize = 1 << 20

var (
	statusLine = lazyregexp.New(`^[\s\pZ]*([1-5]\d\d)(?:$|[^\d\pL])`)
	notFound   = lazyregexp.New(`(?i)\bnot[\s\pZ_-]*found\b`)
)

// LoadRules reads a rules file.
func LoadRules(name string) (Rules, error) {
	data, err := document.ReadFile(name, maxRulesSize)
	if err != nil {
		return nil, err
	}
	return ParseRules(name, data)
}

// ParseRules reads the lines that start with a status code. "not found" after the code
// means NotFound, and anything else NonFinding. A # starts a comment.
func ParseRules(name string, data []byte) (Rules, error) {
	d, rules, lines := document.Decoder{File: name}, Rules{}, map[int]int{}
	for i, line := range strings.Split(document.Text(data), "\n") {
		line, _, _ = strings.Cut(line, "#")
		m := statusLine().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		status, _ := strconv.Atoi(m[1]) // It is three digits.
		meaning := NonFinding
		if notFound().MatchString(line) {
			meaning = NotFound
		}
		if earlier, ok := rules[status]; ok && earlier != meaning {
			d.Fail(&document.Node{Line: i + 1}, "line %d gives %d another meaning; keep one", lines[status], status)
		}
		rules[status], lines[status] = meaning, i+1
	}
	if len(rules) == 0 {
		d.Fail(&document.Node{}, `no line starts with a status code, as "404 not found" does`)
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return rules, nil
}
