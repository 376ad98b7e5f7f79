package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const maxFaults = 10

// A decoder reads values out of nodes. It carries on after a fault, so that one
// run names all that is wrong.
type decoder struct {
	dir, name string
	formats   []string
	anchors   map[string]*node
	faults    []fault
}

type fault struct {
	line, column int
	message      string
}

func (d *decoder) fail(n *node, format string, args ...any) {
	d.faults = append(d.faults, fault{n.line, n.column, fmt.Sprintf(format, args...)})
}

func (d *decoder) err() error {
	slices.SortStableFunc(d.faults, func(a, b fault) int { return cmp.Or(a.line-b.line, a.column-b.column) })
	d.faults = slices.Compact(d.faults)
	var errs []error
	for _, f := range d.faults[:min(len(d.faults), maxFaults)] {
		errs = append(errs, fmt.Errorf("%s:%d:%d: %s", filepath.Join(d.dir, d.name), f.line, f.column, f.message))
	}
	if more := len(d.faults) - maxFaults; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}

// fields indexes a mapping by key, and fails on each key that is not a known one.
func (d *decoder) fields(n *node, what string, known ...string) map[string]*node {
	if !n.empty() && n.kind != mapping {
		d.fail(n, "%s must be a mapping with the keys %s", what, strings.Join(known, ", "))
	}
	fields := map[string]*node{}
	for _, e := range n.entries {
		if !slices.Contains(known, e.key.text) {
			d.fail(e.key, "unknown key %q; %s", e.key.text, Hint(e.key.text, known))
		}
		fields[e.key.text] = e.value
	}
	return fields
}

// text reads a single value without the space around it. An absent one is "".
func (d *decoder) text(n *node, what string) string {
	if n.empty() {
		return ""
	}
	if n.kind != scalar {
		d.fail(n, "%s must be a single value", what)
	}
	return strings.TrimSpace(n.text)
}

// choice reads one of the valid words, in any case.
func (d *decoder) choice(n *node, what string, valid []string) string {
	word := strings.ToLower(d.text(n, what))
	if word != "" && !slices.Contains(valid, word) {
		d.fail(n, "unknown %s %q; %s", what, n.text, Hint(word, valid))
	}
	return word
}

// list reads a list of single values, or one that stands alone.
func (d *decoder) list(n *node, what string) []*node {
	if n.empty() {
		return nil
	}
	items := n.items
	if n.kind != sequence {
		items = []*node{n}
	}
	var values []*node
	for _, item := range items {
		if item.kind != scalar {
			d.fail(item, "%s must be a value or a list of values", what)
		} else if text := strings.TrimSpace(item.text); text != "" {
			values = append(values, &node{line: item.line, column: item.column, text: text})
		}
	}
	return values
}

// words is list, but it also reads "a, b" outside brackets as two values.
func (d *decoder) words(n *node, what string) []*node {
	if n.empty() || n.kind != scalar {
		return d.list(n, what)
	}
	split := &node{kind: sequence}
	for word := range strings.SplitSeq(n.text, ",") {
		split.items = append(split.items, &node{line: n.line, column: n.column, text: word})
	}
	return d.list(split, what)
}
