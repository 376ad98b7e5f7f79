package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
)

const maxRedirects = 5

// browse sends a request as a browser would, keeping every cookie and following redirects that
// stay on the target. It returns the first answer and the last.
func (s *Session) browse(ctx context.Context, r remote.Request) (first, last *remote.Response, err error) {
	for range maxRedirects {
		if last, err = s.send(ctx, r); err != nil {
			return nil, nil, err
		}
		s.keepCookies(last, true)
		first = cmp.Or(first, last)
		next := last.Location()
		if next == nil || !s.client.Holds(next) {
			break
		}
		if r.URL = next; last.Status != http.StatusTemporaryRedirect && last.Status != http.StatusPermanentRedirect {
			r = remote.Request{Method: http.MethodGet, URL: next}
		}
	}
	return first, last, nil
}

func (s *Session) logIn(ctx context.Context) error {
	hidden, err := s.fetchCSRF(ctx)
	if err != nil {
		return err
	}
	payload := s.login.payload
	if payload.Form != nil && hidden != nil {
		maps.Copy(hidden, payload.Form)
		payload.Form = hidden
	}
	first, last, err := s.browse(ctx, s.client.Request(s.login.Method, s.login.Path, payload))
	if err != nil {
		return fmt.Errorf("%s: %w", s.login, err)
	}
	switch next := first.Location(); {
	case first.Status == http.StatusForbidden && s.csrf == nil && payload.Form != nil:
		return fmt.Errorf(`%s answered 403; if the form has a CSRF token, add "csrf: true" to the login`, s.login)
	case first.Status >= http.StatusBadRequest:
		return fmt.Errorf("%s answered %d", s.login, first.Status)
	case first.AsksToSignIn(), next != nil && next.Path == first.URL.Path && last.AsksToSignIn():
		return fmt.Errorf("%s led back to the sign-in page, so the credentials were refused", s.login)
	}
	if err := s.takeToken(first, last); err != nil {
		return fmt.Errorf("%s answered %d, but %w", s.login, first.Status, err)
	}
	if s.csrf != nil && s.csrfCookie == "" && !s.readCSRF(last) {
		// Signing in often replaces the token. If the page no longer shows one, the old one stands.
		_, _ = s.fetchCSRF(ctx)
	}
	return ctx.Err()
}

// usualTokens are tried if a login names no token and sets no cookie.
var usualTokens = []string{"access_token", "accessToken", "token", "id_token", "jwt"}

func (s *Session) takeToken(first, last *remote.Response) error {
	t, body := s.login.token, last.JSON()
	if t == nil {
		if len(first.Cookies())+len(last.Cookies()) > 0 {
			return nil
		}
		t = &token{sendAs: "Authorization", prefix: "Bearer "}
		i := slices.IndexFunc(usualTokens, func(name string) bool { _, ok := remote.Field(body, name); return ok })
		switch {
		case i >= 0:
			t.json = usualTokens[i]
		case len(s.jar) > 0:
			return nil // The session that came with the form is now signed in.
		default:
			return errors.New("it set no cookie; say with token where its answer has the credential")
		}
	}
	value := cmp.Or(first.Header.Get(t.header), s.jar[t.cookie])
	if t.json != "" {
		value, _ = remote.Field(body, t.json)
	}
	if value == "" || !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("it has no token at %q", t.json+t.header+t.cookie)
	}
	s.authorize(t.sendAs, t.prefix, strings.TrimPrefix(value, t.prefix))
	return nil
}

var (
	csrfName      = lazyregexp.New(`(?i)csrf|xsrf`)
	csrfFieldName = lazyregexp.New(`(?i)csrf|xsrf|token`)
	// Some meta elements give the name of the token's field or header, and not the token.
	csrfMetaName = lazyregexp.New(`(?i)^[-_]?[cx]srf[-_]?(token)?$`)
)

// fetchCSRF gets a token, if the identity needs one. It returns the hidden fields of the page's sign-in form.
func (s *Session) fetchCSRF(ctx context.Context) (url.Values, error) {
	c := s.csrf
	if c == nil {
		return nil, nil
	}
	_, page, err := s.browse(ctx, s.client.Request(c.page.Method, c.page.Path, remote.Payload{Query: c.page.Query}))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.page, err)
	}
	if !s.readCSRF(page) {
		return nil, fmt.Errorf("%s answered %d with no CSRF token; say with field, cookie or json where it is", c.page, page.Status)
	}
	hidden := url.Values{}
	for _, form := range page.Page().Forms {
		if form.Passwords == 1 || len(hidden) == 0 {
			hidden = form.Hidden
		}
	}
	if c.field != "" && !hidden.Has(c.field) {
		hidden.Set(c.field, cmp.Or(unescapeCookie(s.jar[s.csrfCookie]), s.csrfToken))
	}
	return hidden, nil
}

// readCSRF looks for the token in an answer and among the cookies, and reports whether it found one.
func (s *Session) readCSRF(answer *remote.Response) bool {
	c, page := s.csrf, answer.Page()
	token, cookie := "", c.cookie
	if c.json != "" {
		token, _ = remote.Field(answer.JSON(), c.json)
	}
	for _, form := range page.Forms {
		token = cmp.Or(token, form.Hidden.Get(find(form.Hidden, c.field, csrfName())))
	}
	token = cmp.Or(token, page.Meta[find(page.Meta, c.field, csrfMetaName())])
	for _, form := range page.Forms {
		token = cmp.Or(token, form.Hidden.Get(find(form.Hidden, c.field, csrfFieldName())))
	}
	if cookie == "" && c.json == "" {
		// A cookie is for scripts to send back if its name says token; otherwise it is the secret behind the token.
		if cookie = cmp.Or(find(s.jar, c.field, nil), find(s.jar, "", csrfName())); token != "" && !strings.Contains(strings.ToLower(cookie), "token") {
			cookie = ""
		}
	}
	if token == "" && s.jar[cookie] == "" {
		return false
	}
	s.secrets.Add(token)
	s.csrfToken, s.csrfCookie, s.csrfHeader = token, cookie, cmp.Or(c.header, "X-Csrf-Token")
	if c.header == "" && strings.Contains(strings.ToLower(cookie), "token") {
		s.csrfHeader = "X-" + strings.ReplaceAll(cookie, "_", "-")
	}
	return true
}

// find gives the named key if there is a name, and otherwise the first key that looks like one.
func find[V any](values map[string]V, name string, like *regexp.Regexp) string {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if key == name || name == "" && like != nil && like.MatchString(key) {
			return key
		}
	}
	return ""
}

func unescapeCookie(value string) string {
	if plain, err := url.PathUnescape(value); err == nil && httpguts.ValidHeaderFieldValue(plain) {
		value = plain
	}
	return strings.Trim(value, `"`)
}
