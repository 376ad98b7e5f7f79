package identity

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whocan-dev/whocan/internal/remote"
)

// A Session holds one identity's credentials, and shares nothing with any other.
// Send is safe for concurrent use, but not at the same time as SignIn.
type Session struct {
	*Identity
	client *remote.Client
	header http.Header
	// csrfHeader is sent with writes. Its value is that of the cookie csrfCookie, or else csrfToken.
	csrfHeader, csrfCookie, csrfToken string
	// tokenHeader carries the token that signing in gave, after tokenPrefix.
	tokenHeader, tokenPrefix string
	expiry                   time.Time
	refreshToken             string

	// There is one origin, so a cookie is only a name and a value. A browser's jar would
	// hold back a Secure cookie from a staging service that is reached without TLS.
	mu  sync.Mutex
	jar map[string]string
}

// NewSession prepares a session, and sends nothing.
func (id *Identity) NewSession(client *remote.Client) *Session {
	s := &Session{Identity: id, client: client}
	s.reset()
	if id.oauth != nil {
		s.refreshToken = id.oauth.refreshToken
	}
	return s
}

// CanRenew reports whether signing in again gives new credentials.
func (s *Session) CanRenew() bool { return s.login != nil || s.oauth != nil }

// Expired reports whether the credentials are past the time that they were given for.
func (s *Session) Expired() bool { return !s.expiry.IsZero() && time.Now().After(s.expiry) }

// reset goes back to the credentials that the file gives.
func (s *Session) reset() {
	s.header, s.jar = http.Header{"User-Agent": {"whocan"}, "Accept": {"*/*"}}, map[string]string{}
	s.csrfHeader, s.expiry = "", time.Time{}
	for _, f := range s.headers {
		if f.name != "Cookie" {
			s.header.Set(f.name, f.value)
			continue
		}
		for pair := range strings.SplitSeq(f.value, ";") {
			if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); name != "" {
				s.jar[name] = value
			}
		}
	}
	for _, f := range s.cookies {
		s.jar[f.name] = f.value
	}
	if s.basic != nil {
		encoded := base64.StdEncoding.EncodeToString([]byte(s.basic.username.value + ":" + s.basic.password.value))
		s.secrets.Add(encoded)
		s.header.Set("Authorization", "Basic "+encoded)
	}
}

// SignIn starts afresh from what the file gives.
func (s *Session) SignIn(ctx context.Context) error {
	switch s.reset(); {
	case s.login != nil:
		return s.logIn(ctx)
	case s.oauth != nil:
		if err := s.fetchToken(ctx); err != nil {
			return err
		}
	}
	_, err := s.fetchCSRF(ctx)
	return err
}

func (s *Session) authorize(header, prefix, token string) {
	s.secrets.Add(token)
	s.header.Set(header, prefix+token)
	s.tokenHeader, s.tokenPrefix = header, prefix
}

// Send sends a request under test. Its answer may renew a cookie that the identity already has,
// but adds none, so that no request under test can make a caller someone else.
func (s *Session) Send(ctx context.Context, r remote.Request) (*remote.Response, error) {
	response, err := s.send(ctx, r)
	if err == nil && !s.IsAnonymous() {
		s.keepCookies(response, false)
	}
	return response, err
}

func (s *Session) send(ctx context.Context, r remote.Request) (*remote.Response, error) {
	var pairs []string
	s.mu.Lock()
	for name, value := range s.jar {
		pairs = append(pairs, name+"="+value)
	}
	token := cmp.Or(unescapeCookie(s.jar[s.csrfCookie]), s.csrfToken)
	s.mu.Unlock()

	header := s.header
	needsToken := s.csrfHeader != "" && remote.Writes(r.Method)
	if len(pairs)+len(r.Header) > 0 || needsToken {
		header = maps.Clone(header)
		maps.Copy(header, r.Header)
	}
	if len(pairs) > 0 {
		slices.Sort(pairs)
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
	if needsToken {
		// Protection against forgery also asks where a request comes from.
		origin := r.URL.Scheme + "://" + cmp.Or(header.Get("Host"), r.URL.Host)
		header.Set(s.csrfHeader, token)
		header.Set("Origin", cmp.Or(header.Get("Origin"), origin))
		header.Set("Referer", cmp.Or(header.Get("Referer"), origin+"/"))
	}
	r.Header = header
	return s.client.Do(ctx, r)
}

func (s *Session) keepCookies(response *remote.Response, signingIn bool) {
	if len(response.Header["Set-Cookie"]) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range response.Cookies() {
		removed := c.Value == "" || c.MaxAge < 0 || c.MaxAge == 0 && !c.Expires.IsZero() && c.Expires.Before(time.Now())
		switch _, held := s.jar[c.Name]; {
		case removed && signingIn:
			delete(s.jar, c.Name)
		case !removed && (held || signingIn):
			s.secrets.Add(c.Value)
			if s.jar[c.Name] = c.Value; c.Quoted {
				s.jar[c.Name] = `"` + c.Value + `"`
			}
		}
	}
}
