package token

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

// Sessions identifies callers by passing their credentials to a service that knows them.
type Sessions struct {
	Service *Service
	Claims  ClaimNames
	// Headers are credentials too, besides those whose names say so.
	Headers []string
	// Remember is how long a caller who is signed in is taken to stay so.
	Remember time.Duration

	known  cache
	asking singleflight.Group
}

// Identify is an enforce.Options.Identify. It waits no longer than the Service allows.
func (s *Sessions) Identify(r *http.Request) (policy.Subject, error) {
	credentials := http.Header{}
	for name, values := range r.Header {
		if s.isCredential(name) {
			credentials[name] = slices.Clone(values)
		}
	}
	switch {
	case len(credentials) == 0:
		return policy.Subject{}, nil
	case len(credentials["Authorization"]) > 1:
		return policy.Subject{}, errSeveralCredentials
	}
	// Maps are printed in the order of their keys, and quoting keeps two sets from looking alike.
	key := sha256.Sum256(fmt.Appendf(nil, "%q", credentials))
	if caller, ok := s.known.get(key, time.Now()); ok {
		return caller.Subject, nil
	}
	// The answer serves all who wait for it, so it does not end with the first one's request.
	caller, err, _ := s.asking.Do(string(key[:]), func() (any, error) {
		asked := time.Now()
		caller, err := s.ask(context.WithoutCancel(r.Context()), credentials)
		if caller.ID != "" {
			s.known.put(key, cached{Subject: caller, until: asked.Add(s.Remember)}, asked)
		}
		return caller, err
	})
	return caller.(policy.Subject), err
}

func (s *Sessions) isCredential(name string) bool {
	switch name {
	case "Idempotency-Key", "X-Idempotency-Key", "Sec-Websocket-Key", "Proxy-Authorization":
		return false
	}
	return remote.NamesSecret(name) || slices.ContainsFunc(s.Headers, func(other string) bool { return strings.EqualFold(name, other) })
}

func (s *Sessions) ask(ctx context.Context, credentials http.Header) (policy.Subject, error) {
	status, body, err := s.Service.Ask(ctx, http.MethodGet, credentials, nil)
	switch {
	case err != nil:
		return policy.Subject{}, fmt.Errorf("%s: %w", s.Service, err)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return policy.Subject{}, nil
	case status/100 != 2:
		return policy.Subject{}, fmt.Errorf("%s answered %d, and not 2xx, 401 or 403", s.Service, status)
	}
	var claims map[string]any
	decoder := json.NewDecoder(bytes.NewReader(body))
	if decoder.UseNumber(); !json.Valid(body) || decoder.Decode(&claims) != nil {
		return policy.Subject{}, fmt.Errorf("%s answered %d, but not with a JSON object", s.Service, status)
	}
	return s.Claims.subject(claims)
}
