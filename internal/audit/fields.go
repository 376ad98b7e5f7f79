package audit

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file says what a field of a record is, by its key, by where its value comes from, and by the words in it.

// A words is a regular expression that is compiled on first use.
type words func() *regexp.Regexp

func wordsLike(pattern string) words {
	return lazyregexp.New(pattern)
}

func (w words) in(text string) bool { return w().MatchString(text) }

// These are matched against names in snake case.
var (
	resourceKey = wordsLike(`(^|_)(resource|object|obj|target|entity|path|uri|url)(_|$)|^(id|pk)$`)
	identifier  = wordsLike(`(^|_)(id|ids|pk|uuid|slug|key|params|path|uri|url|` + strings.Join(frameworks.Words().Identifiers, "|") + `)$`)
	incidental  = wordsLike(`(^|_)(req|request|trace|span|correlation|session|event|user|caller|actor|subject|principal|client|tenant|policy|rule)_?(id|uuid)?$`)
	kindKey     = wordsLike(`_(type|kind|class)$`)
	reasonKey   = wordsLike(`(^|_)(reason|rationale|cause|category|why|code)(_|$)`)
	explanation = wordsLike(`(^|_)(message|reason|code|codes|detail|args|error)$`)
	personal    = wordsLike(`(^|_)(e?mail(_address)?|(first|last|full|given|family|display|real|sur)_?name|phone(_number)?|mobile|birth\w*|dob|ssn|ips?(_addr(ess)?)?|(remote|client|peer|source)_?(addr(ess)?|host|ip)|forwarded(_for)?)$`)
	callerID    = wordsLike(`(^|_)(id|uid|sub|pk)$`)
	conversion  = wordsLike(`(_(get|to_string|string|lower|upper|strip|trim|split|encode|value|first|or_else|\d+))+$`)
)

var (
	// reasonCode is a code that says why, wherever it stands.
	reasonCode = wordsLike(`\b([A-Z]+_)*(INSUFFICIENT|MISSING|NOT|NO|INVALID|WRONG|EXPLICIT|BAD|LACKS)(_[A-Z]+)+\b|\b([A-Z]+_)+(MISMATCH|REQUIRED|MISSING|EXPIRED|ONLY|UNKNOWN)\b|\bUNAUTHENTICATED\b` +
		`|\b(insufficient|missing|not|no|invalid)(_[a-z]+)+\b`)
	// pair is a key and a value inside a text.
	pair = wordsLike(`([A-Za-z_][\w.-]*)\\?["']?\s*(?:=|:\s|":)\s*(?:\\?"((?:[^"\\]|\\[^"])*)|'([^']*)'|([^\s,;)}\]]*))`)
	// vague is all that a generic refusal says.
	vague   = wordsLike(`^(_?(access|auth[nz]?|authori[sz](ation|ed)|unauthori[sz]ed|permission|permitted|allowed|request|denied|deny|denial|forbidden|fail(ed|ure)?|error|rejected|refused|not|no|is|you|do|have|unknown|none|null|nil|true|false|\d+))*$`)
	email   = wordsLike(`[\pL\pN._%+-]+(@|%40)[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}`)
	address = wordsLike(`[0-9A-Fa-f:.]*[:.][0-9A-Fa-f:.]*[0-9A-Fa-f]`)
	digest  = wordsLike(`(?i)^(\w+[:_-])?[0-9a-f]{8,}$|redacted|^\*+$`)
	hump    = wordsLike(`([a-z0-9])([A-Z])`)
	filler  = wordsLike(`[^\pL\pN]+`)
)

// snake writes a name, or a path of names, in lower case with underscores.
func snake(name string) string {
	return strings.Trim(filler().ReplaceAllString(strings.ToLower(hump().ReplaceAllString(name, "${1}_$2")), "_"), "_")
}

// label names a field for a reader.
func label(f matrix.Field) string {
	switch {
	case f.Key != "":
		return f.Key
	case f.Origin == matrix.Path:
		return "the path"
	case f.Origin == matrix.Constant:
		return "a part of its message"
	}
	return cmp.Or(f.Value[strings.LastIndexByte(f.Value, '.')+1:], "one of its values")
}

// pairsIn finds the fields that a text spells out.
func pairsIn(text string) (fields []matrix.Field) {
	for _, match := range pair().FindAllStringSubmatch(text, -1) {
		fields = append(fields, matrix.Field{Key: match[1], Value: match[2] + match[3] + match[4], Origin: matrix.Constant})
	}
	return fields
}

// namesResource says whether a field tells which resource was asked for. The route is "" for a real record, whose values are all constants.
func namesResource(f matrix.Field, route string) Status {
	key, value := snake(f.Key), conversion().ReplaceAllString(snake(f.Value), "")
	keyed := (resourceKey.in(key) || identifier.in(key)) && !incidental.in(key) && !kindKey.in(key)
	switch f.Origin {
	case matrix.Path:
		return Pass
	case matrix.Constant:
		// A route without variables is itself the resource.
		if route == "" && keyed && !slices.Contains([]string{"", "null", "none", "nil", "undefined", "unknown", "n_a"}, value) || route == "" && keyed && f.Value == "/" ||
			route != "" && keyed && !strings.Contains(route, "{") {
			return Pass
		}
	case matrix.FromRequest:
		variable := strings.Contains(route, "{"+f.Value+"}") || strings.Contains(route, "{*"+f.Value+"}")
		if verdict, _ := isPersonal(f); verdict != Fail && (keyed || (variable || identifier.in(value) && !incidental.in(value)) && !incidental.in(key)) {
			return Pass
		}
	case matrix.Masked, matrix.FromHeader:
		if keyed && resourceKey.in(key) {
			return Pass
		}
	case matrix.Untraced:
		if keyed || key == "" {
			return Unknown
		}
	}
	return Fail
}

// givesReason says whether a field tells why the caller was refused, in more than a word for refusal.
func givesReason(f matrix.Field, _ string) Status {
	key := snake(f.Key)
	keyed := reasonKey.in(key) && !strings.Contains(key, "status")
	if f.Origin != matrix.Constant && f.Origin != matrix.Path {
		if keyed || key == "" && f.Origin == matrix.Untraced || explanation.in(snake(f.Value)) {
			return Unknown
		}
		return Fail
	}
	specific := func(text string) bool { return !vague.in(snake(text)) }
	spelt := slices.ContainsFunc(pairsIn(f.Value), func(inner matrix.Field) bool {
		return !strings.ContainsAny(inner.Value, "%{?") && givesReason(inner, "") == Pass
	})
	if keyed && specific(f.Value) || spelt || f.Origin == matrix.Constant && slices.ContainsFunc(reasonCode().FindAllString(f.Value, -1), specific) {
		return Pass
	}
	return Fail
}

// isPersonal judges a field of the source, by the names along its way. Fail means that it is personal data.
func isPersonal(f matrix.Field) (Status, string) {
	key, value := snake(f.Key), conversion().ReplaceAllString(snake(f.Value), "")
	switch {
	case f.Origin == matrix.Constant, f.Origin == matrix.Path, f.Origin == matrix.Masked:
	case personal.in(value), f.Origin == matrix.FromCaller && (value == "name" || value == "address"), strings.HasSuffix(value, "client_host"):
		return Fail, "personal data: " + f.Value[strings.LastIndexByte(f.Value, '/')+1:]
	case personal.in(key):
		return Fail, "personal data: " + f.Key
	case f.Origin == matrix.WholeCaller && !callerID.in(key):
		return Unknown, "the whole user"
	}
	return Pass, ""
}

// holdsPersonal judges a field of a real record, by its value and its key.
func holdsPersonal(f matrix.Field) (Status, string) {
	where := " in " + label(f)
	switch {
	case email.in(f.Value):
		return Fail, "an e-mail address" + where
	case !strings.Contains(snake(f.Key), "version") && !strings.Contains(snake(f.Key), "agent") && slices.ContainsFunc(address().FindAllString(f.Value, -1), isAddress):
		return Fail, "an IP address" + where
	case personal.in(snake(f.Key)) && snake(f.Value) != "" && !vague.in(snake(f.Value)) && !digest.in(f.Value):
		return Fail, "personal data" + where
	}
	return Pass, ""
}

func isAddress(text string) bool {
	_, withPort := netip.ParseAddrPort(text)
	ip, err := netip.ParseAddr(text)
	// Two colons also join the names of classes.
	return withPort == nil || err == nil && (ip.Is4() || strings.ContainsAny(text, "0123456789"))
}
