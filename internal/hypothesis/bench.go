// Package hypothesis tests a model's claims against the code. A claim counts for an
// endpoint only if the scan left room for it, the code bears it out, and a rescan that
// takes it to be true shows callers turned away. docs/ai.md gives the rules.
package hypothesis

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// A Bench holds a scan, and repeats it under hypotheses.
type Bench struct {
	// Base is what the scan finds with no hypothesis.
	Base *matrix.Result
	// Saved holds the hypotheses in the definitions that were loaded.
	Saved []framework.Hypothesis

	tree        *source.Tree
	definitions []*framework.Definition
	// again are the options of a rescan.
	again   scan.Options
	rescans sync.Map // From hypotheses, in JSON, to a func() (rows, error).
}

// Scan is scan.Run, with the hypotheses in the definitions tested and applied.
func Scan(ctx context.Context, opts scan.Options) (*matrix.Result, error) {
	b, err := Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	return b.Apply(ctx, b.Saved)
}

// Open scans a folder.
func Open(ctx context.Context, opts scan.Options) (*Bench, error) {
	tree, definitions, err := scan.Inputs(opts)
	if err != nil {
		return nil, err
	}
	return New(ctx, tree, definitions, opts)
}

// New scans files that are already listed.
func New(ctx context.Context, tree *source.Tree, definitions []*framework.Definition, opts scan.Options) (*Bench, error) {
	base, err := scan.Tree(ctx, tree, definitions, opts)
	if err != nil {
		return nil, err
	}
	b := &Bench{Base: base, tree: tree, definitions: definitions, again: scan.Options{Set: opts.Set, Shared: opts.Shared, Audit: opts.Audit}}
	for _, d := range definitions {
		b.Saved = Merge(b.Saved, d.Architecture.Security.Authorization.Hypotheses)
	}
	return b, nil
}

// A row identifies an endpoint across scans. Two handlers may share a route.
type row struct {
	service, method, route string
	at                     matrix.Location
}

func rowOf(e *matrix.Endpoint) row { return row{e.Service, e.Method, e.Route, e.Location} }

type rows map[row]*matrix.Endpoint

// rescan scans as if the hypotheses were true, once for each set of them.
func (b *Bench) rescan(ctx context.Context, hypotheses ...framework.Hypothesis) (rows, error) {
	d := &framework.Definition{ID: overlayID, Priority: framework.UserPriority, Languages: b.languages()}
	words := map[framework.Word][]string{}
	d.Architecture.Security.Authorization.Vocabulary = words
	for _, h := range hypotheses {
		if h.Endpoints = nil; h.Effect.OfLibrary() {
			d.Supposed = append(d.Supposed, h)
		} else {
			word, pattern := meaning(h)
			words[word] = append(words[word], pattern)
		}
	}
	key, _ := json.Marshal([]any{d.Supposed, words}) // Plain data always encodes.
	once, _ := b.rescans.LoadOrStore(string(key), sync.OnceValues(func() (found rows, err error) {
		defer func() {
			// Nothing above this goroutine would catch it.
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error in a rescan: %v", cause)
			}
		}()
		result, err := scan.Tree(ctx, b.tree, append(slices.Clip(b.definitions), d), b.again)
		if err != nil {
			return nil, err
		}
		found = rows{}
		for i := range result.Endpoints {
			e := &result.Endpoints[i]
			if _, twice := found[rowOf(e)]; twice {
				found[rowOf(e)] = nil // Neither can be told from the other.
			} else {
				found[rowOf(e)] = e
			}
		}
		return found, nil
	}))
	return once.(func() (rows, error))()
}

func (b *Bench) languages() (names []string) {
	for _, s := range b.Base.Services {
		names = append(names, s.Language)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inParallel runs a job for each number below count, on as many cores as there are.
func inParallel(count int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}
