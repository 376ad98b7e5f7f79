package enforce

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/whocan-dev/whocan/policy"
)

// A check is the deciding of one request.
type check struct {
	*Guard
	policy  *policy.Policy
	request *http.Request
	caller  policy.Subject
	// path is escaped. method is the request's, or the override that was refused.
	path, method string
	// detail adds to the reason in the record. It never holds the caller's or a callback's words.
	detail string
	// body stands in for the request's, if some of that was read.
	body io.ReadCloser
	// failed is true if a callback did, and so may still be running.
	failed bool
}

func (c *check) decide() policy.Decision {
	c.path, c.method = pathOf(c.request.URL), c.request.Method
	err := c.identify()
	if err != nil && !errors.Is(err, ErrInvalidToken) {
		c.fail("identify", err)
		return c.unidentified()
	}
	decision := c.decideEveryReading()
	if err != nil && decision.Reason == policy.Unauthenticated {
		decision.Reason = policy.InvalidToken
	}
	return decision
}

func (c *check) identify() error {
	if c.options.Identify == nil {
		return nil
	}
	identify, r := c.options.Identify, c.request
	caller, err := call(r.Context(), c.options.Timeout, func(ctx context.Context) (policy.Subject, error) {
		return identify(r.WithContext(ctx))
	})
	if err == nil && caller.ID != "" {
		c.caller = caller
	}
	return err
}

// unidentified denies a caller who could be anyone. The policy only names the action.
func (c *check) unidentified() policy.Decision {
	return policy.Decision{Reason: policy.InvalidToken, Resource: c.ask(c.method, c.path, nil).Resource}
}

// decideEveryReading allows a request only if the policy does, whichever way the application reads it.
func (c *check) decideEveryReading() policy.Decision {
	first := c.askBothWays(c.method, c.owns)
	if !first.Allow {
		return first
	}
	if denial, denied := c.decideOverrides(overridesInHead(c.request)); denied {
		return denial
	}
	if strings.EqualFold(c.request.Method, http.MethodPost) && c.options.BodyMethod != BodyMethodIgnore {
		if denial, denied := c.decideBody(); denied {
			return denial
		}
	}
	return first
}

func (c *check) decideOverrides(methods []string) (denial policy.Decision, denied bool) {
	for _, method := range methods {
		if decision := c.askBothWays(method, c.owns); !decision.Allow {
			if c.method = method; !c.failed {
				c.detail = "method override"
			}
			return decision, true
		}
	}
	return policy.Decision{}, false
}

// askBothWays also holds the explicit denials against the path without its padding.
func (c *check) askBothWays(method string, owner func(policy.Resource) (bool, error)) policy.Decision {
	if trimmed := trimSegments(c.path); trimmed != c.path {
		if decision := c.ask(method, trimmed, nil); decision.Reason == policy.ExplicitDeny {
			return decision
		}
	}
	return c.ask(method, c.path, owner)
}

func (c *check) ask(method, path string, owner func(policy.Resource) (bool, error)) policy.Decision {
	return c.policy.Decide(policy.Request{Method: method, Path: path, Subject: c.caller, Owner: owner})
}

func (c *check) owns(resource policy.Resource) (bool, error) {
	owner, caller := c.options.Owner, c.caller
	if owner == nil {
		c.detail = "nobody to ask for the owner"
		return false, errors.ErrUnsupported
	}
	owns, err := call(c.request.Context(), c.options.Timeout, func(ctx context.Context) (bool, error) {
		return owner(ctx, caller, resource)
	})
	if err != nil {
		c.fail("owner", err)
	}
	return owns, err
}

// admitted is the request for the next handler.
func (c *check) admitted() *http.Request {
	ctx := context.WithValue(c.request.Context(), callerKey{}, c.caller)
	r := c.request.WithContext(ctx)
	if c.failed {
		r = r.Clone(ctx)
	}
	if c.body != nil {
		r.Body = c.body
	}
	normalize(r)
	return r
}
