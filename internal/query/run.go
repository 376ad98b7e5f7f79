package query

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// An Engine answers queries. It is safe for concurrent use, and keeps its answers, which callers must not change.
type Engine interface {
	Run(context.Context, *Query) (*Result, error)
}

// A Result is the answer to a query.
type Result struct {
	// Scalar is the int or bool that the query's ending asks for. It is nil if the answer is Rows.
	Scalar any
	// Rows holds Nodes, or else strings, ints or bools.
	Rows []any
}

// A Node is a piece of the code. What its kind lacks is empty.
type Node struct {
	Kind, Name, FullName, Code, File string
	Line                             int
}

// Found reports whether the answer shows that something exists.
func (r *Result) Found() bool {
	return len(r.Rows) > 0 || r.Scalar != nil && r.Scalar != 0 && r.Scalar != false
}

// A cache keeps the answers to queries, however each was spelt.
type cache struct {
	answers sync.Map
}

func (c *cache) answer(q *Query, work func() (*Result, error)) (*Result, error) {
	key := q.String()
	if kept, ok := c.answers.Load(key); ok {
		return kept.(*Result), nil
	}
	result, err := work()
	if err == nil {
		c.answers.Store(key, result)
	}
	return result, err
}

// maxVisits bounds a query's work, since each step of a chain such as caller.callee multiplies it.
const maxVisits = 20_000_000

// ErrTooBroad is the error of a query that runs past its limit.
var ErrTooBroad = fmt.Errorf("the query visits more than %d million nodes; narrow it, or add dedup between its steps", maxVisits/1_000_000)

// Run implements Engine.
func (x *Index) Run(ctx context.Context, q *Query) (*Result, error) {
	return x.cache.answer(q, func() (*Result, error) {
		w := &walk{ctx: ctx, matched: map[*step]map[string]bool{}}
		nodes, values := w.traverse(x.all[q.source], q.steps)
		if w.err != nil {
			return nil, w.err
		}
		switch count := len(nodes) + len(values); q.ending {
		case "size":
			return &Result{Scalar: count}, nil
		case "nonEmpty", "isEmpty":
			return &Result{Scalar: (count == 0) == (q.ending == "isEmpty")}, nil
		}
		for _, n := range nodes {
			values = append(values, Node{string(n.kind), n.name, n.fullName, n.code, n.file, int(n.line)})
		}
		return &Result{Rows: values}, nil
	})
}

// A walk is one run of a query.
type walk struct {
	ctx    context.Context
	visits int
	err    error
	// matched remembers each filter's answers, since names repeat.
	matched map[*step]map[string]bool
}

func (w *walk) visit(count int) bool {
	const between = 1 << 16
	before := w.visits
	if w.visits += count + 1; w.visits > maxVisits {
		w.err = ErrTooBroad
	} else if before/between != w.visits/between && w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err == nil
}

// traverse gives the nodes that the steps lead to or, if one reads a property, the values.
func (w *walk) traverse(nodes []*node, steps []step) (_ []*node, values []any) {
	for i := range steps {
		switch s := &steps[i]; s.op {
		case opDedup:
			nodes, values = distinct(nodes), distinct(values)
		case opTake:
			nodes, values = nodes[:min(len(nodes), s.count)], values[:min(len(values), s.count)]
		case opRead:
			for _, n := range nodes {
				values = n.appendValues(values, s.property)
			}
			nodes = nil
		default:
			nodes = w.apply(nodes, s)
		}
	}
	return nodes, values
}

func (w *walk) apply(nodes []*node, s *step) (next []*node) {
	for _, n := range nodes {
		before := len(next)
		if s.op == opFollow {
			next = append(next, s.edge.follow(n)...)
		} else if w.passes(n, s) == s.keep {
			next = append(next, n)
		}
		if !w.visit(len(next) - before) {
			return nil
		}
	}
	return next
}

func (w *walk) passes(n *node, s *step) bool {
	switch {
	case s.op == opExternal:
		return n.external
	case s.op == opMatch && s.property == basesProperty:
		return slices.ContainsFunc(n.bases, s.matches)
	case s.op == opMatch:
		if w.matched[s] == nil {
			w.matched[s] = map[string]bool{}
		}
		text := n.text(s.property)
		answer, known := w.matched[s][text]
		if !known {
			answer = s.matches(text)
			w.matched[s][text] = answer
		}
		return answer
	}
	all := s.name == "and"
	for _, inner := range s.inner {
		if nodes, values := w.traverse([]*node{n}, inner); (len(nodes)+len(values) > 0) != all {
			return !all
		}
	}
	return all
}

func distinct[T comparable](items []T) (kept []T) {
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}
