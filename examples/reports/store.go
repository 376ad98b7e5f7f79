package main

import (
	"context"
	"crypto/sha256"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

type report struct {
	Owner string `json:"owner"`
	Title string `json:"title"`
}

// A store stands in for a database.
type store struct {
	roles map[string][]string
	// users holds each user's identifier under the hash of their token.
	users map[[sha256.Size]byte]string

	mu      sync.Mutex
	reports map[string]report
}

// newStore takes tokens as USER=TOKEN,USER=TOKEN.
func newStore(tokens string) *store {
	s := &store{
		roles:   map[string][]string{"u_1": {"employee"}, "u_2": {"employee"}, "u_3": {"auditor"}},
		users:   map[[sha256.Size]byte]string{},
		reports: map[string]report{"17": {"u_1", "Travel, March"}, "18": {"u_2", "Equipment, April"}},
	}
	for pair := range strings.SplitSeq(tokens, ",") {
		if user, token, _ := strings.Cut(pair, "="); token != "" {
			s.users[sha256.Sum256([]byte(token))] = user
		}
	}
	return s
}

// identify says who the caller is.
func (s *store) identify(r *http.Request) (policy.Subject, error) {
	token, sent := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !sent {
		return policy.Subject{}, nil
	}
	user, known := s.users[sha256.Sum256([]byte(token))]
	if !known {
		return policy.Subject{}, enforce.ErrInvalidToken
	}
	return policy.Subject{ID: user, Roles: s.roles[user]}, nil
}

// owns says whether the caller owns a report. Nobody owns one that does not exist.
func (s *store) owns(_ context.Context, caller policy.Subject, resource policy.Resource) (bool, error) {
	found, ok := s.find(resource.Params()["report_id"])
	return ok && found.Owner == caller.ID, nil
}

func (s *store) find(id string) (report, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, ok := s.reports[id]
	return found, ok
}

func (s *store) all() map[string]report {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.reports)
}

func (s *store) remove(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.reports, id)
}
