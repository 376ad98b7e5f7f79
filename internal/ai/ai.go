// Package ai asks a model where a scan may have missed authorization, and for a recommendation.
// The model only proposes: the hypothesis package decides what counts. No fault of a model or
// its server fails a scan; the record says what happened, and the scan's own result stands.
package ai

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/hypothesis"
	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/query"
)

// The kinds of investigation.
const (
	Custom = "custom"
	Admin  = "admin"
)

// recommendationReserve is the most of the budget that investigations leave for the recommendation.
const recommendationReserve = 12_000

// Options say whom to ask, and within what limits.
type Options struct {
	Server *Server
	// Budget bounds the tokens of all requests and replies together.
	Budget int
	// Timeout bounds one request, with its retries.
	Timeout time.Duration
	// Cache is the folder that keeps replies, or "" for none.
	Cache string
	// Requested lists the investigations to run whatever the signals say.
	Requested []string
	// Engine answers the model's queries. If it is nil, whocan's own index does.
	Engine query.Engine
	// Say is told of progress, a line at a time.
	Say func(format string, args ...any)
}

// A Consultant is one scan's dealings with a model.
type Consultant struct {
	// Record says what has been asked so far.
	Record matrix.Consultation
	// Accepted holds the hypotheses that count, those of earlier scans included.
	Accepted []framework.Hypothesis

	session
	bench *hypothesis.Bench
	box   *inspect.Box
	// result is the scan under the Accepted hypotheses.
	result *matrix.Result
}

// New prepares to ask about a folder that has been scanned. The caller must close the Consultant.
func New(ctx context.Context, dir string, bench *hypothesis.Bench, options Options) (c *Consultant, err error) {
	c = &Consultant{
		Record:   matrix.Consultation{Provider: options.Server.Provider, Model: options.Server.Model, Budget: options.Budget},
		Accepted: bench.Saved, session: session{Options: options}, bench: bench,
	}
	if c.result, err = bench.Apply(ctx, c.Accepted); err != nil {
		return nil, err
	}
	// A model that reads no comments cannot be talked into anything by one.
	c.box, err = inspect.Open(dir, inspect.Options{HideComments: true, Engine: options.Engine, Scan: func(context.Context) (*matrix.Result, error) { return c.result, nil }})
	return c, err
}

// Close releases the folder.
func (c *Consultant) Close() error { return c.box.Close() }

// Usage counts the tokens so far.
func (c *Consultant) Usage() Usage { return c.usage }

// Investigate runs each investigation that is called for, and returns the scan under the hypotheses that count.
func (c *Consultant) Investigate(ctx context.Context) (*matrix.Result, error) {
	for _, kind := range []string{Custom, Admin} {
		v := matrix.Investigation{Kind: kind}
		if v.Ran, v.Reason = c.trigger(kind); v.Ran {
			c.Say("%s investigation, because %s", kind, v.Reason)
			if err := c.investigate(ctx, &v); err != nil {
				return nil, err
			}
		}
		c.Record.Investigations = append(c.Record.Investigations, v)
	}
	c.Record.InputTokens, c.Record.OutputTokens = c.usage.Input, c.usage.Output
	return c.result, nil
}

func (c *Consultant) trigger(kind string) (run bool, reason string) {
	a := assess.Assess(c.result)
	admin := assess.Plural(a.Admin.Routes, "admin route") + " and " + assess.Plural(a.Admin.Controllers, "admin controller")
	if a.Admin.HasSuperadmin {
		admin += ", and a superadmin role"
	}
	coverage := fmt.Sprintf("standard mechanisms cover %.1f%% of %s", a.Custom.StandardCoverage, assess.Plural(a.Counts.Total, "endpoint"))
	switch unknown := a.Counts.ByLevel[access.LevelUnknown]; {
	case slices.Contains(c.Requested, kind):
		return true, "it was asked for"
	case kind == Admin && a.Admin.ShouldRun:
		return true, "the scan found " + admin
	case kind == Admin:
		return false, "the scan found " + admin + ", which is too few"
	case unknown > 0:
		return true, "the scan left " + assess.Plural(unknown, "endpoint") + " unknown"
	case a.Custom.ShouldRun:
		return true, coverage
	}
	return false, "no endpoint is unknown, and " + coverage
}
