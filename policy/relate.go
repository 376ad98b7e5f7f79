package policy

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// Matches reports whether the pattern covers a request, whose path is escaped. Letter case counts.
func (p Pattern) Matches(method, path string) bool {
	return coversMethod(p.Method, method) && p.matchesPath(trimPath(path), true)
}

// matchesPath takes a trimmed path, and ignores letter case unless exact is true.
func (p *Pattern) matchesPath(rest string, exact bool) bool {
	var decoded, folded scratch
	for i := range p.segments {
		s := &p.segments[i]
		if s.rest {
			return true
		}
		var text string
		switch text, rest, _ = strings.Cut(rest, "/"); {
		case text == "":
			return false
		case s.rank() == rankParam:
		case exact && !fits(s.texts, unescape(decoded[:0], text)):
			return false
		case !exact && !fits(s.folded, fold(folded[:0], unescape(decoded[:0], text))):
			return false
		}
	}
	return rest == ""
}

func coversMethod(pattern, method string) bool {
	return pattern == method || pattern == AnyMethod || pattern == http.MethodGet && method == http.MethodHead
}

// Covers reports whether p matches every request that q does.
func (p Pattern) Covers(q Pattern) bool {
	ours, theirs := p.fixed(), q.fixed()
	if !coversMethod(p.Method, q.Method) || len(theirs) < len(ours) || !p.HasRest() && (q.HasRest() || len(theirs) > len(ours)) {
		return false
	}
	for i, s := range ours {
		// No text holds a NUL, so only a parameter can take the place of one.
		if !fits(s.texts, []byte(strings.Join(theirs[i].texts, "\x00"))) {
			return false
		}
	}
	return true
}

// Overlaps reports whether some request matches both patterns, letter case aside.
func (p Pattern) Overlaps(q Pattern) bool {
	if len(p.fixed()) > len(q.fixed()) {
		p, q = q, p
	}
	shorter, longer := p.fixed(), q.fixed()
	if !coversMethod(p.Method, q.Method) && !coversMethod(q.Method, p.Method) || len(shorter) < len(longer) && !p.HasRest() {
		return false
	}
	for i := range shorter {
		if !overlap(shorter[i].folded, longer[i].folded) {
			return false
		}
	}
	return true
}

func overlap(a, b []string) bool {
	switch {
	case len(a) == 1:
		return fits(b, []byte(a[0]))
	case len(b) == 1:
		return fits(a, []byte(b[0]))
	}
	// Each one's parameters can take the other's inner texts, so only the ends can clash.
	endA, endB := a[len(a)-1], b[len(b)-1]
	return (strings.HasPrefix(a[0], b[0]) || strings.HasPrefix(b[0], a[0])) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// Compare orders two patterns that overlap, and is positive if p is the more specific. From
// the left, a literal beats a segment with text and parameters, that beats {name}, and that
// beats the rest. Then a named method beats *, and HEAD beats GET.
func (p Pattern) Compare(q Pattern) int { return compare(&p, &q) }

func compare(p, q *Pattern) int {
	for i := range max(len(p.segments), len(q.segments)) {
		if c := cmp.Compare(p.rankAt(i), q.rankAt(i)); c != 0 {
			return c
		}
	}
	return cmp.Compare(methodRank(p.Method), methodRank(q.Method))
}

// rankAt takes the end of a path for a literal, so that /a beats /a/*.
func (p *Pattern) rankAt(i int) int {
	if i >= len(p.segments) {
		return rankLiteral
	}
	return p.segments[i].rank()
}

func methodRank(method string) int {
	switch method {
	case AnyMethod:
		return 0
	case http.MethodHead:
		return 2
	}
	return 1
}

// Ambiguous reports whether a request can match both patterns although they differ and
// neither is the more specific. A policy cannot grant both.
func (p Pattern) Ambiguous(q Pattern) bool {
	return p.Compare(q) == 0 && p.Overlaps(q) && p.Shape() != q.Shape()
}

// filler stands for any value of a parameter. No route is likely to have it as a literal.
const filler = "~0~"

// Example gives an escaped path that matches p and, as far as it can, q. Where both have a
// parameter, its value is one that no other pattern is likely to name.
func (p Pattern) Example(q Pattern) string {
	ours, theirs := p.fixed(), q.fixed()
	var path string
	for i := range max(len(ours), len(theirs)) {
		var s segment
		if i < len(ours) {
			s = ours[i]
		}
		if i >= len(ours) || i < len(theirs) && theirs[i].rank() > s.rank() {
			s = theirs[i]
		}
		path += "/" + url.PathEscape(strings.Join(s.texts, filler))
	}
	if p.HasRest() && q.HasRest() {
		path += "/" + filler + "/" + filler
	}
	return cmp.Or(path, "/")
}
