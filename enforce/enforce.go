// Package enforce is net/http middleware that decides every request by a policy, in one
// place, and logs every denial.
//
//	p, err := policy.Load("policy.yaml")
//	if err != nil { log.Fatal(err) }
//	guard := enforce.New(p, enforce.Options{Identify: identify, Owner: owns})
//	log.Fatal(http.ListenAndServe(":8080", guard.Middleware(mux)))
//
// The patterns are role-based access control (RBAC), ownership-based access and deny by
// default. The manual is docs/enforce.md. The package needs no cgo.
package enforce

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/whocan-dev/whocan/policy"
)

var (
	// ErrInvalidToken is for Identify to return, or wrap, when credentials are wrong or have
	// expired. The caller is then anonymous, and so may still use public endpoints.
	ErrInvalidToken = errors.New("invalid token")
	// ErrLog is wrapped by what OnError gets when the record of a denial could not be written.
	ErrLog = errors.New("cannot log a denial")
)

const defaultTimeout = 5 * time.Second

// Options are what the application supplies. The zero Options treat every caller as anonymous.
type Options struct {
	// Identify says who the caller is, and gives the zero Subject for one who is not signed in.
	// Any error but ErrInvalidToken denies the request, even at a public endpoint.
	Identify func(*http.Request) (policy.Subject, error)
	// Owner says whether the caller owns a resource under a self_only rule without a claim.
	// It gives false for a resource that does not exist. An error, or no Owner, denies.
	Owner func(context.Context, policy.Subject, policy.Resource) (bool, error)
	// Timeout bounds each call of Identify and Owner, even one that ignores its context, and
	// is 5 seconds if zero. If it is negative, they must bound themselves.
	Timeout time.Duration

	// Logger gets one record for each denial, at the level Warn. The default is slog.Default.
	Logger *slog.Logger
	// HashKey keys the hashes that stand for e-mail and IP addresses in records. The default
	// is random, so that hashes cannot be compared between two Guards.
	HashKey []byte
	// OnError hears of a callback that failed and of a record that was not written. The
	// default prints to standard error.
	OnError func(error)
	// OnDecision hears of every decision, for metrics.
	OnDecision func(policy.Decision)

	// Conceal answers 404 in place of 403.
	Conceal bool
	// ReportOnly logs denials but lets every request through, for rolling a policy out.
	ReportOnly bool
	// BodyMethod says how far the application may obey a _method field in the body of a POST.
	BodyMethod BodyMethod
}

// A Guard enforces a policy. It is safe for concurrent use.
type Guard struct {
	options Options
	policy  atomic.Pointer[policy.Policy]
}

// New returns a Guard for a policy. A nil policy denies everything.
func New(p *policy.Policy, options Options) *Guard {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	if len(options.HashKey) == 0 {
		options.HashKey = []byte(rand.Text())
	}
	if options.OnError == nil {
		options.OnError = func(err error) { fmt.Fprintf(os.Stderr, "enforce: %v\n", err) }
	}
	g := &Guard{options: options}
	g.SetPolicy(p)
	return g
}

// SetPolicy replaces the policy in one step: each request is decided wholly by the old one or the new.
func (g *Guard) SetPolicy(p *policy.Policy) { g.policy.Store(cmp.Or(p, &policy.Policy{})) }

// Middleware lets through to next only the requests that the policy allows. Put it around
// the whole router, and inside anything that rewrites paths.
func (g *Guard) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := check{Guard: g, policy: g.policy.Load(), request: r}
		decision := c.decide()
		if g.options.OnDecision != nil {
			g.options.OnDecision(decision)
		}
		if !decision.Allow {
			c.log(decision)
			if !g.options.ReportOnly {
				g.refuse(w, c.caller)
				return
			}
		}
		next.ServeHTTP(w, c.admitted())
	})
}

// refuse writes the fixed response, which depends on nothing but whether the caller is signed in.
func (g *Guard) refuse(w http.ResponseWriter, caller policy.Subject) {
	status, body := http.StatusForbidden, `{"error":"forbidden"}`
	switch {
	case caller.ID == "":
		status, body = http.StatusUnauthorized, `{"error":"unauthorized"}`
		w.Header().Set("WWW-Authenticate", "Bearer")
	case g.options.Conceal:
		status, body = http.StatusNotFound, `{"error":"not found"}`
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body+"\n") // A caller who has left needs no answer.
}

type callerKey struct{}

// Caller is whom Identify found for the request that has this context. It is the zero Subject
// for an anonymous caller, and for a request that no Guard has seen.
func Caller(ctx context.Context) policy.Subject {
	caller, _ := ctx.Value(callerKey{}).(policy.Subject)
	return caller
}
