// Package gateway enforces a policy for a service in any language, as a reverse proxy or as
// the forward-auth service of another proxy. Either way the middleware in enforce decides.
package gateway

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/internal/token"
	"github.com/whocan-dev/whocan/policy"
)

// Options describe a Gateway. One of Upstream and ForwardAuth is set.
type Options struct {
	PolicyFile string
	// Watch is how often the policy's file is looked at, or 0 for only on Reload.
	Watch time.Duration

	Upstream *url.URL
	// ForwardAuth is one of Proxies.
	ForwardAuth string
	// StripHeaders are removed from requests, besides the identity headers that are known.
	StripHeaders []string
	// TrustForwarded keeps the X-Forwarded headers that a load balancer in front has set.
	TrustForwarded bool

	Identity Identity
	OwnerURL *url.URL

	// LogFile gets the denials. If it is empty, Stdout does.
	LogFile string
	Stdout  io.Writer
	HashKey []byte
	// Say tells the operator something. It is called by one goroutine at a time.
	Say func(message string)

	Conceal, ReportOnly bool
	BodyMethod          enforce.BodyMethod
	Timeouts            Timeouts
}

// Timeouts are all more than zero.
type Timeouts struct {
	// Client is how long a client may take over a request's headers, or stall in its body or in reading the answer.
	Client time.Duration
	// Upstream is how long the service may take to start its answer.
	Upstream time.Duration
	// Lookup is how long a question about keys, a caller or an owner may take.
	Lookup time.Duration
	// Stop is how long requests that are under way get to finish.
	Stop time.Duration
}

// A Gateway is ready to Serve.
type Gateway struct {
	options   Options
	guard     *enforce.Guard
	handler   http.Handler
	transport *http.Transport
	// keys is nil unless callers bring JWTs.
	keys    *token.Keys
	log     *denialLog
	metrics *metrics
	notices notices

	// reloading also guards the fields below it.
	reloading sync.Mutex
	policy    *policy.Policy
	// stale is true while the policy's file is bad.
	stale bool
	file  fileState
}

// New reads the policy and the keys, and opens the log. It uses no network.
func New(options Options) (*Gateway, error) {
	g := &Gateway{options: options, transport: newTransport(options.Timeouts), metrics: newMetrics(), file: stat(options.PolicyFile)}
	g.notices.out = options.Say
	p, policyErr := policy.Load(options.PolicyFile)
	identify, err := g.identifier()
	if err := errors.Join(policyErr, err); err != nil {
		return nil, err
	}
	if g.log, err = openLog(options.LogFile, options.Stdout); err != nil {
		return nil, err
	}
	guarding := enforce.Options{
		Identify: identify, Logger: slog.New(g.log.handler()), HashKey: options.HashKey, OnError: g.failed, OnDecision: g.metrics.decided,
		Conceal: options.Conceal && options.ForwardAuth == "", ReportOnly: options.ReportOnly, BodyMethod: options.BodyMethod,
		Timeout: -1, // Each lookup has a limit of its own, which spares every request a goroutine.
	}
	if options.OwnerURL != nil {
		guarding.Owner = askOwner(g.service(options.OwnerURL))
	}
	g.guard = enforce.New(p, guarding)
	g.adopt(p)
	if options.ForwardAuth != "" {
		g.handler = g.forwardAuth()
	} else {
		g.handler = g.guard.Middleware(g.proxy())
	}
	return g, nil
}

func (g *Gateway) service(u *url.URL) *token.Service {
	return token.NewService(u, g.transport, g.options.Timeouts.Lookup)
}

func (g *Gateway) failed(err error) {
	if errors.Is(err, enforce.ErrLog) {
		// The error holds the record, so each is said, and none is lost.
		g.metrics.errors.WithLabelValues("log").Inc()
		g.notices.say("ERROR: %v", err)
		return
	}
	g.trouble("lookup", err)
}

// trouble counts a failure that may come with every request, and says so now and then.
func (g *Gateway) trouble(kind string, err error) {
	g.metrics.errors.WithLabelValues(kind).Inc()
	g.notices.sayRarely(kind, "error: %v", err)
}

// quietFor is how long a notice keeps others of its kind back.
const quietFor = 10 * time.Second

// notices are what the operator is told.
type notices struct {
	mu   sync.Mutex
	out  func(string)
	last map[string]time.Time
}

func (n *notices) say(format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.out(fmt.Sprintf(format, args...))
}

// sayRarely is for what callers can cause. They must not be able to choose the kind.
func (n *notices) sayRarely(kind, format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.last == nil {
		n.last = map[string]time.Time{}
	}
	if time.Since(n.last[kind]) >= quietFor {
		n.last[kind] = time.Now()
		n.out(fmt.Sprintf(format, args...))
	}
}
