package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/internal/token"
	"github.com/whocan-dev/whocan/policy"
)

// Identity says how callers are known. At most one of the first four fields is set; with none, all are anonymous.
type Identity struct {
	JWKS, URL       *url.URL
	KeyFile, Secret string
	Claims          token.ClaimNames

	// These are for JWTs.
	Algorithm, Issuer, Audience string
	Skew                        time.Duration

	// These are for URL.
	CredentialHeaders []string
	Remember          time.Duration
}

type identifyFunc = func(*http.Request) (policy.Subject, error)

func (g *Gateway) identifier() (identifyFunc, error) {
	id := g.options.Identity
	identify := func(*http.Request) (policy.Subject, error) { return policy.Subject{}, nil }
	var err error
	switch {
	case id.URL != nil:
		identify = (&token.Sessions{Service: g.service(id.URL), Claims: id.Claims, Headers: id.CredentialHeaders, Remember: id.Remember}).Identify
	case id.JWKS != nil:
		g.keys = token.JWKS(g.service(id.JWKS), id.Algorithm, func(err error) { g.trouble("keys", err) })
	case id.KeyFile != "":
		g.keys, err = token.KeyFile(id.KeyFile, id.Algorithm)
	case id.Secret != "":
		g.keys, err = token.Secret(id.Secret, id.Algorithm)
	}
	if g.keys != nil {
		identify = (&token.Verifier{Keys: g.keys, Claims: id.Claims, Issuer: id.Issuer, Audience: id.Audience, Skew: id.Skew}).Identify
	}
	return func(r *http.Request) (policy.Subject, error) {
		if g.options.ForwardAuth != "" && disguisesIdentity(r.Header) {
			return policy.Subject{}, errDisguise
		}
		caller, err := identify(r)
		if errors.Is(err, enforce.ErrInvalidToken) {
			// A wrong flag shows here first. The words are one of a fixed few.
			g.notices.sayRarely(err.Error(), "note: %v", err)
		}
		return caller, err
	}, err
}

// askOwner makes an enforce.Options.Owner of a service.
func askOwner(service *token.Service) func(context.Context, policy.Subject, policy.Resource) (bool, error) {
	return func(ctx context.Context, caller policy.Subject, resource policy.Resource) (bool, error) {
		question, err := json.Marshal(map[string]any{"user": caller.ID, "action": resource.Action(), "params": resource.Params()})
		if err != nil {
			return false, err
		}
		switch status, _, err := service.Ask(ctx, http.MethodPost, http.Header{"Content-Type": {"application/json"}}, question); {
		case err != nil:
			return false, fmt.Errorf("%s: %w", service, err)
		case status != http.StatusOK && status != http.StatusForbidden && status != http.StatusNotFound:
			return false, fmt.Errorf("%s answered %d, and not 200, 403 or 404", service, status)
		default:
			return status == http.StatusOK, nil
		}
	}
}
