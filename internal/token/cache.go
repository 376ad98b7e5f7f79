package token

import (
	"crypto/sha256"
	"sync"
	"time"

	"github.com/whocan-dev/whocan/policy"
)

// maxCached bounds the memory that callers can take.
const maxCached = 20_000

// A digest stands for credentials, so that none are kept.
type digest [sha256.Size]byte

// A cache remembers callers whose credentials were good. Its zero value is empty.
type cache struct {
	mu      sync.RWMutex
	callers map[digest]cached
}

type cached struct {
	policy.Subject
	until time.Time
	// keys are those that the token was checked against.
	keys *keySet
}

func (c *cache) get(key digest, now time.Time) (cached, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	caller, ok := c.callers[key]
	return caller, ok && now.Before(caller.until)
}

func (c *cache) put(key digest, caller cached, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.callers == nil {
		c.callers = map[digest]cached{}
	}
	// A map is walked from a random place, so a few steps at each put keep it clear of the expired.
	steps := 0
	for other, old := range c.callers {
		if len(c.callers) >= maxCached || !now.Before(old.until) {
			delete(c.callers, other)
		}
		if steps++; steps == 4 {
			break
		}
	}
	c.callers[key] = caller
}
