package gateway

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/whocan-dev/whocan/internal/token"
	"github.com/whocan-dev/whocan/policy"
)

// Reload reads the policy and the keys again, and reopens the log. Whatever fails stays as it was.
func (g *Gateway) Reload(ctx context.Context) {
	if err := g.log.reopen(); err != nil {
		g.trouble("log", err)
	}
	g.reloadPolicy(stat(g.options.PolicyFile), true)
	g.reloadKeys(ctx)
}

func (g *Gateway) reloadKeys(ctx context.Context) {
	if g.keys == nil {
		return
	}
	if err := g.keys.Reload(ctx); err != nil && ctx.Err() == nil {
		g.trouble("keys", err)
	}
}

// reloadPolicy reads the file, which was seen in the given state, if that is new or if it is forced to.
func (g *Gateway) reloadPolicy(seen fileState, force bool) {
	g.reloading.Lock()
	defer g.reloading.Unlock()
	if !force && seen.same(g.file) {
		return
	}
	var p *policy.Policy
	err := fmt.Errorf("%s is not a file that can be read again", g.options.PolicyFile)
	if !seen.special() {
		p, err = policy.Load(g.options.PolicyFile)
	}
	if !force && !seen.same(stat(g.options.PolicyFile)) {
		return // It is being written again.
	}
	if g.file, g.stale = seen, err != nil; g.stale {
		g.metrics.errors.WithLabelValues("policy").Inc()
		g.notices.say("ERROR: keeping policy %s, because the new one is bad:\n%v", g.policy.Digest(), err)
		return
	}
	g.guard.SetPolicy(p)
	g.adopt(p)
	g.notices.say("reloaded %s: policy %s", p.File(), p.Digest())
}

// adopt notes the policy that is in force, and warns of what the options keep from working.
func (g *Gateway) adopt(p *policy.Policy) {
	g.policy = p
	g.metrics.policy.Reset()
	g.metrics.policy.WithLabelValues(p.Digest()).Set(1)
	rules := p.Rules()
	if i := slices.IndexFunc(rules, func(r *policy.Rule) bool { return r.Kind == policy.KindSelfOnly && r.Claim == "" }); i >= 0 && g.options.OwnerURL == nil {
		g.notices.say("warning: %s:%d: %s is self_only with no claim, and there is no --owner-url, so its owners are refused", p.File(), rules[i].Line, rules[i].Pattern)
	}
	roles, _ := p.Names()
	for _, claim := range g.options.Identity.Claims.Roles {
		if i := slices.IndexFunc(roles, func(role string) bool { return strings.EqualFold(role, claim) }); i >= 0 && !slices.Contains(roles, claim) {
			g.notices.say("warning: the policy spells the role %s; if the claim %s stands for it, use --roles-claim %[2]s=%[1]s", roles[i], claim)
		}
	}
}

// keepFresh reloads the keys now and then, and the policy when its file has changed.
func (g *Gateway) keepFresh(ctx context.Context) {
	var looks <-chan time.Time
	if g.options.Watch > 0 {
		looks = time.Tick(g.options.Watch)
	}
	refreshes := time.Tick(token.RefreshEvery)
	var before fileState
	for {
		select {
		case <-ctx.Done():
			return
		case <-refreshes:
			g.reloadKeys(ctx)
		case <-looks:
			// The first half of a policy may be valid and lack its denials, so the file must have come to rest.
			now := stat(g.options.PolicyFile)
			if now.same(before) && !now.special() {
				g.reloadPolicy(now, false)
			}
			before = now
		}
	}
}

// A fileState has no FileInfo if the file cannot be found.
type fileState struct{ os.FileInfo }

func stat(name string) fileState {
	info, _ := os.Stat(name)
	return fileState{info}
}

// special is true of a pipe, for one.
func (a fileState) special() bool { return a.FileInfo != nil && !a.Mode().IsRegular() }

func (a fileState) same(b fileState) bool {
	if a.FileInfo == nil || b.FileInfo == nil {
		return a.FileInfo == b.FileInfo
	}
	return os.SameFile(a.FileInfo, b.FileInfo) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
