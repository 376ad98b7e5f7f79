package token

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/whocan-dev/whocan/internal/document"
)

// SecretVariable is the environment variable that holds a shared secret.
const SecretVariable = "WHOCAN_JWT_SECRET"

const (
	// RefreshEvery is how often keys should be reloaded, so that one that was withdrawn stops working.
	RefreshEvery = 5 * time.Minute
	// Tokens with an unknown key cause refetchBurst fetches at once, and then one for each refetchEvery.
	refetchEvery = 10 * time.Second
	refetchBurst = 2
)

// Keys are those that tokens are checked against.
type Keys struct {
	current atomic.Pointer[keySet]
	// load may give a set with its error: one that is well formed and has no usable key.
	load func(context.Context) (*keySet, error)
	// refetches is nil unless the keys come from a URL.
	refetches *rate.Limiter
	onError   func(error)
	loading   sync.Mutex
}

func newKeys(load func(context.Context) (*keySet, error)) *Keys {
	k := &Keys{load: load}
	k.current.Store(&keySet{})
	return k
}

// Secret makes Keys of a shared secret. Here and below, algorithm is for a key that names none, and may be empty.
func Secret(secret, algorithm string) (*Keys, error) {
	k := newKeys(func(context.Context) (*keySet, error) {
		if strings.Contains(secret, "-----BEGIN") {
			return nil, errors.New(SecretVariable + " holds a PEM key, with which anyone who has it could sign tokens; use --jwt-key")
		}
		only, err := pin("", []byte(secret), algorithm)
		if err != nil {
			return nil, fmt.Errorf("cannot use %s: %w", SecretVariable, err)
		}
		return &keySet{keys: []key{only}, source: SecretVariable}, nil
	})
	return k, k.Reload(context.Background())
}

// KeyFile reads public keys from a file: PEM keys or certificates, a JSON Web Key, or a set of them.
func KeyFile(name, algorithm string) (*Keys, error) {
	k := newKeys(func(context.Context) (set *keySet, err error) {
		data, err := document.ReadFile(name, maxAnswer)
		if err != nil {
			return nil, err
		}
		if text := strings.TrimSpace(document.Text(data)); strings.HasPrefix(text, "{") {
			set, err = parseJWKS([]byte(text), algorithm)
		} else {
			set, err = parsePEM(text, algorithm)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use %s: %w", name, err)
		}
		return set, nil
	})
	return k, k.Reload(context.Background())
}

// JWKS makes Keys that are fetched by Reload, and when a token names one that is not known.
// onError hears when the latter fails.
func JWKS(service *Service, algorithm string, onError func(error)) *Keys {
	k := newKeys(func(ctx context.Context) (set *keySet, err error) {
		status, body, err := service.Ask(ctx, http.MethodGet, http.Header{}, nil)
		if err == nil && status != http.StatusOK {
			err = fmt.Errorf("it answered %d", status)
		}
		if err == nil {
			set, err = parseJWKS(body, algorithm)
		}
		if err != nil {
			err = fmt.Errorf("cannot get keys from %s: %w", service, err)
		}
		return set, err
	})
	k.refetches, k.onError = rate.NewLimiter(rate.Every(refetchEvery), refetchBurst), onError
	return k
}

// Reload reads the keys again. If they cannot be read, the old ones stay.
func (k *Keys) Reload(ctx context.Context) error {
	k.loading.Lock()
	defer k.loading.Unlock()
	return k.reload(ctx)
}

func (k *Keys) reload(ctx context.Context) error {
	set, err := k.load(ctx)
	if set != nil && set.source != k.current.Load().source {
		k.current.Store(set)
	}
	return err
}

// refetch gives newer keys than the stale ones, if there are any and the limit allows asking.
// Callers who come during a fetch wait for it, so that none is refused while keys rotate.
func (k *Keys) refetch(stale *keySet) *keySet {
	if k.refetches == nil {
		return stale
	}
	if !k.loading.TryLock() {
		k.loading.Lock()
	} else if k.current.Load() == stale && k.refetches.Allow() {
		// The fetch serves everyone, so it does not end with the request that caused it.
		if err := k.reload(context.Background()); err != nil {
			k.onError(err)
		}
	}
	defer k.loading.Unlock()
	return k.current.Load()
}

// Empty reports whether there is no key, so that every token is refused.
func (k *Keys) Empty() bool { return len(k.current.Load().keys) == 0 }
