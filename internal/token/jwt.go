package token

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

// maxRemembered bounds how long a token is taken as checked, however late it expires.
const maxRemembered = 10 * time.Minute

var errUnknownKey = errors.New("no key has the token's kid and algorithm")

// A Verifier identifies callers by a bearer JWT. It checks a token's signature once, and
// again whenever the keys change.
type Verifier struct {
	Keys   *Keys
	Claims ClaimNames
	// Issuer and Audience are required of a token, unless they are empty.
	Issuer, Audience string
	// Skew is how far the issuer's clock may be from this one.
	Skew time.Duration

	checked cache
}

// Identify is an enforce.Options.Identify. It waits no longer than a fetch of the keys may take.
func (v *Verifier) Identify(r *http.Request) (policy.Subject, error) {
	values := r.Header["Authorization"]
	if len(values) == 0 {
		return policy.Subject{}, nil
	}
	if len(values) > 1 {
		return policy.Subject{}, errSeveralCredentials
	}
	scheme, raw, _ := strings.Cut(values[0], " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return policy.Subject{}, nil
	}
	raw = strings.TrimLeft(raw, " ")
	key, keys, now := sha256.Sum256([]byte(raw)), v.Keys.current.Load(), time.Now()
	if caller, ok := v.checked.get(key, now); ok && caller.keys == keys {
		return caller.Subject, nil
	}
	claims, err := v.verify(raw, keys)
	if errors.Is(err, errUnknownKey) {
		if fresh := v.Keys.refetch(keys); fresh != keys {
			keys = fresh
			claims, err = v.verify(raw, keys)
		}
	}
	if err != nil {
		return policy.Subject{}, fmt.Errorf("%w: %w", enforce.ErrInvalidToken, cause(err))
	}
	subject, err := v.Claims.subject(claims)
	if err == nil {
		until := now.Add(maxRemembered)
		if expiry, _ := claims.GetExpirationTime(); expiry.Add(v.Skew).Before(until) {
			until = expiry.Add(v.Skew)
		}
		v.checked.put(key, cached{subject, until, keys}, now)
	}
	return subject, err
}

func (v *Verifier) verify(raw string, keys *keySet) (jwt.MapClaims, error) {
	options := []jwt.ParserOption{jwt.WithExpirationRequired(), jwt.WithJSONNumber(), jwt.WithStrictDecoding(), jwt.WithLeeway(v.Skew), jwt.WithIssuer(v.Issuer)}
	if v.Audience != "" {
		options = append(options, jwt.WithAudience(v.Audience))
	}
	claims := jwt.MapClaims{}
	token, err := jwt.NewParser(options...).ParseWithClaims(raw, claims, keys.find)
	if errors.Is(err, jwt.ErrTokenSignatureInvalid) && token.Header["kid"] == nil {
		// Without a kid, a new key shows only as a bad signature.
		err = errors.Join(err, errUnknownKey)
	}
	return claims, err
}

var (
	errSeveralCredentials = fmt.Errorf("%w: the request has several Authorization headers", enforce.ErrInvalidToken)
	errCritical           = errors.New("token needs an extension that is not supported")
	errMissingClaim       = errors.New("token lacks exp, or the iss or aud that is required")
)

// cause names the kind of a fault, in words that hold nothing of the token.
func cause(err error) error {
	if errors.Is(err, jwt.ErrTokenRequiredClaimMissing) {
		return errMissingClaim
	}
	var found error
	for _, kind := range []error{
		jwt.ErrTokenSignatureInvalid, errUnknownKey, errCritical, jwt.ErrTokenExpired, jwt.ErrTokenNotValidYet, jwt.ErrTokenInvalidIssuer, jwt.ErrTokenInvalidAudience,
	} {
		if found == nil && errors.Is(err, kind) {
			found = kind
		}
	}
	return cmp.Or(found, jwt.ErrTokenMalformed)
}
