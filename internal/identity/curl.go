package identity

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
)

var (
	notInVariable = lazyregexp.New(`[^A-Za-z0-9]+`)
	safeBare      = lazyregexp.New(`^[\w./:@=+-]+$`)
	safeInDouble  = lazyregexp.New(`^[\w ./:;@=+-]*$`)
)

// quote makes any text one word of a POSIX shell.
func quote(text string) string {
	if safeBare().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// withVariable is one word: some text, and then the value of a variable.
func withVariable(text, variable string) string {
	if safeInDouble().MatchString(text) {
		return `"` + text + "${" + variable + `}"`
	}
	return quote(text) + `"${` + variable + `}"`
}

// Curl spells a request of this session as a shell command. A credential is the variable that the
// file took it from or, if there is none, a variable named after the identity and the header.
func (s *Session) Curl(method, path string, payload remote.Payload) string {
	hidden := payload.Map(s.secrets.HideField)
	words := []string{"curl", "-i"}
	switch method {
	case "GET":
	case "HEAD":
		words = append(words, "--head")
	default:
		words = append(words, "-X", method)
	}
	words = append(words, s.curlCredentials(method)...)
	for _, name := range slices.Sorted(maps.Keys(hidden.Header)) {
		words = append(words, "-H", quote(name+": "+hidden.Header.Get(name)))
	}
	if hidden.Files != nil {
		for _, name := range slices.Sorted(maps.Keys(hidden.Form)) {
			for _, value := range hidden.Form[name] {
				words = append(words, "--form-string", quote(name+"="+value))
			}
		}
		// Whatever the names hold, curl must read no other file than one in the current folder.
		plain := regexp.MustCompile(`[^\w.\[\]-]`)
		for _, name := range slices.Sorted(maps.Keys(hidden.Files)) {
			words = append(words, "-F", quote(plain.ReplaceAllString(name, "_")+"=@"+plain.ReplaceAllString(hidden.Files[name].Name, "_")))
		}
	} else if body, contentType := hidden.Body(); hidden.HasBody() {
		words = append(words, "-H", quote("Content-Type: "+contentType), "--data-raw", quote(string(body)))
	}
	return strings.Join(append(words, quote(s.client.Resolve(s.secrets.Hide(path), hidden.Query.Encode()).String())), " ")
}

func (s *Session) curlCredentials(method string) []string {
	named := func(what string) string {
		return "WHOCAN_" + strings.ToUpper(notInVariable().ReplaceAllString(s.Name+"_"+what, "_"))
	}
	var words []string
	add := func(name, prefix, variable string) {
		words = append(words, "-H", withVariable(name+": "+prefix, cmp.Or(variable, named(name))))
	}
	cookies := slices.Clone(s.cookies)
	for _, f := range s.headers {
		if f.name == "Cookie" {
			cookies = append(cookies, field{secret: f.secret})
		} else {
			add(f.name, f.prefix, f.variable)
		}
	}
	if b := s.basic; b != nil {
		user := quote(b.username.value)
		if b.username.variable != "" {
			user = withVariable(b.username.prefix, b.username.variable)
		}
		words = append(words, "-u", user+withVariable(":"+b.password.prefix, cmp.Or(b.password.variable, named("password"))))
	}
	if s.tokenHeader != "" {
		add(s.tokenHeader, s.tokenPrefix, named("token"))
	}
	if len(s.jar) == 1 && len(cookies) == 1 && cookies[0].variable != "" {
		add("Cookie", strings.TrimPrefix(cookies[0].name+"=", "=")+cookies[0].prefix, cookies[0].variable)
	} else if len(s.jar) > 0 {
		add("Cookie", "", "")
	}
	if s.csrfHeader != "" && remote.Writes(method) {
		add(s.csrfHeader, "", named("csrf"))
	}
	return words
}
