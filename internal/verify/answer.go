package verify

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
)

// A kind is what an answer shows by itself.
type kind uint8

const (
	unsent kind = iota
	failed
	served
	refused
	// toSignIn redirects to a sign-in page, and signInPage is one.
	toSignIn
	signInPage
	redirected
	missing
	// rejected is a status that says nothing about access.
	rejected
)

// refuses reports whether the answer is what a caller whose session has ended might get.
func (k kind) refuses() bool { return k != unsent && k != failed && k != served }

// An answer is what is kept of a response. No report shows any of it but the status and the note.
type answer struct {
	kind   kind
	status int
	// place is where a redirect leads, without what differs from one resource to the next.
	place string
	// text is what a redirect or a sign-in page says. Most are alike, and are kept once.
	text unique.Handle[string]
	note string
}

const (
	// maxText and maxSeen bound what is kept of a refusal and of an allowed caller's answer.
	maxText = 64 << 10
	maxSeen = 8 << 10
	// A piece of text shorter than minPiece could stand anywhere.
	minPiece = 4
)

var (
	signInPlace = lazyregexp.New(`(?i)/(log[-_]?in|sign[-_]?in|sso|authorize|authorization)(/|$)`)
	returnParam = lazyregexp.New(`(?i)^(next|return|redirect|continue|came_from|goto)`)
	varying     = lazyregexp.New(`(?i)[0-9a-f-]*[0-9][0-9a-f-]*`)
)

// read classifies a response. The endpoint's purpose matters, since signing in or out leads to the sign-in page.
func (p *Plan) read(r *remote.Response, purpose purpose) answer {
	a := answer{status: r.Status}
	location := r.Location()
	aboutSignIn := func() bool { return purpose == signsIn || purpose == signsOut || p.isSignIn(r.URL.EscapedPath()) }
	switch file := p.Identities; {
	case file.AllowedWhen.Match(r):
		a.kind, a.note = served, "the answer matches allowed_when"
	case r.Status == http.StatusTooManyRequests:
		a.kind, a.note = failed, "the service kept answering 429; lower --rate"
	case file.DeniedWhen.Match(r):
		a.kind, a.note = refused, "the answer matches denied_when"
	case p.Rules[r.Status] == NotFound:
		a.kind = missing
	case p.Rules[r.Status] == NonFinding:
		a.kind = rejected
	case r.Status >= http.StatusInternalServerError:
		a.kind, a.note = failed, "a server error"
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
		a.kind = refused
	case r.OK() && p.showsSignIn(r) && !aboutSignIn():
		a.kind, a.note = signInPage, "the answer is the sign-in page"
	case r.OK():
		a.kind = served
	case location == nil:
		a.kind = rejected
	case p.leadsToSignIn(r.URL, location) && !aboutSignIn():
		a.kind, a.note = toSignIn, "a redirect to sign-in"
	default:
		a.kind, a.place = redirected, location.Host+varying().ReplaceAllString(strings.Replace(location.Path, r.URL.Path, "/", 1), "0")
	}
	switch a.kind {
	case signInPage:
		a.text = unique.Make(textOf(r))
	case toSignIn, redirected:
		// A redirect's body often repeats where it leads, which may hold the path that was asked for.
		a.text = unique.Make(strings.ReplaceAll(textOf(r), r.Header.Get("Location"), ""))
	}
	return a
}

func textOf(r *remote.Response) string {
	text := strings.Join(r.Texts(), "\n")
	return text[:min(len(text), maxText)]
}

func (p *Plan) showsSignIn(r *remote.Response) bool {
	return r.AsksToSignIn() || len(p.signInTexts) > 0 && r.IsHTML() && slices.Contains(p.signInTexts, textOf(r))
}

// leadsToSignIn knows a sign-in page by its path, or by a query that starts a single sign-on or names the way back.
func (p *Plan) leadsToSignIn(from, to *url.URL) bool {
	query := to.Query()
	if p.isSignIn(to.EscapedPath()) || signInPlace().MatchString(to.Path) || query.Has("SAMLRequest") || query.Has("client_id") && query.Has("response_type") {
		return true
	}
	for name, values := range query {
		if back, err := url.Parse(values[0]); err == nil && back.Path == from.Path && returnParam().MatchString(name) {
			return true
		}
	}
	return false
}

// sights keeps, for each path of an endpoint, what the first allowed caller saw there.
type sights struct {
	mu     sync.Mutex
	byPath map[string]sight
}

type sight struct {
	number int
	pieces []string
}

func (s *sights) note(t *trial, r *remote.Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first, ok := s.byPath[t.path]; ok && first.number < t.number {
		return
	}
	seen, size := sight{number: t.number}, 0
	for _, piece := range r.Texts() {
		if piece = piece[:min(len(piece), maxSeen-size)]; len(piece) >= minPiece && !slices.Contains(seen.pieces, piece) {
			seen.pieces, size = append(seen.pieces, strings.Clone(piece)), size+len(piece)
		}
	}
	if s.byPath == nil {
		s.byPath = map[string]sight{}
	}
	s.byPath[t.path] = seen
}

// carried reports whether a refusal holds at least half of what an allowed caller saw at
// that endpoint. What a true sign-in page also says, such as the site's menu, does not count.
func (s *sights) carried(text string, boilerplate []string) bool {
	for _, seen := range s.byPath {
		found, all := 0, 0
		for _, piece := range seen.pieces {
			if !slices.ContainsFunc(boilerplate, func(page string) bool { return strings.Contains(page, piece) }) {
				all += len(piece)
				found += len(piece) * ordinal(strings.Contains(text, piece))
			}
		}
		if found > 0 && 2*found >= all {
			return true
		}
	}
	return false
}
