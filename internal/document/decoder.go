package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

const maxFaults = 10

// A Decoder reads values out of nodes. It carries on after a fault, so that one
// run names all that is wrong.
type Decoder struct {
	// File names the document in faults.
	File    string
	anchors map[string]*Node
	faults  []Fault
}

// A Fault is something wrong at one place in a file.
type Fault struct {
	File string
	// Line and Column are one-based.
	Line, Column int
	Message      string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Fail records a fault at a node.
func (d *Decoder) Fail(n *Node, format string, args ...any) {
	d.faults = append(d.faults, Fault{d.File, max(n.Line, 1), max(n.Column, 1), fmt.Sprintf(format, args...)})
}

// Faults counts the faults so far.
func (d *Decoder) Faults() int { return len(d.faults) }

// Err joins the first faults, each a *Fault, in the order of the file. It is nil if there are none.
func (d *Decoder) Err() error {
	slices.SortStableFunc(d.faults, func(a, b Fault) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	d.faults = slices.Compact(d.faults)
	var errs []error
	for _, f := range d.faults[:min(len(d.faults), maxFaults)] {
		errs = append(errs, &f)
	}
	if more := len(d.faults) - maxFaults; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}

// Version fails unless the document's version is absent or the supported one. A newer
// file is likely to have newer keys, so its version is the only fault to name.
func (d *Decoder) Version(root *Node, supported string) bool {
	for _, e := range root.Entries {
		if e.Key.Text == "version" && e.Value.Text != supported && e.Value.Text != supported+".0" {
			d.Fail(e.Value, "unsupported version %q; this whocan reads version %s", e.Value.Text, supported)
			return false
		}
	}
	return true
}

// Entries reads a mapping whose keys are the author's own.
func (d *Decoder) Entries(n *Node, what string) []Entry {
	if n.Empty() {
		return nil
	}
	if n.Kind != Mapping && (n.Kind != Sequence || len(n.Items) > 0) {
		d.Fail(n, "%s must be a mapping, with a name and a colon before each value", what)
	}
	return n.Entries
}

// Fields indexes a mapping by key, and fails on each key that is not a known one.
func (d *Decoder) Fields(n *Node, what string, known ...string) map[string]*Node {
	if n.Empty() {
		return nil
	}
	if n.Kind != Mapping {
		d.Fail(n, "%s must be a mapping with the keys %s", what, strings.Join(known, ", "))
	}
	fields := map[string]*Node{}
	for _, e := range n.Entries {
		if !slices.Contains(known, e.Key.Text) {
			d.Fail(e.Key, "unknown key %q; %s", e.Key.Text, spelling.Hint(e.Key.Text, known))
		}
		fields[e.Key.Text] = e.Value
	}
	return fields
}

// Text reads a single value without the space around it. An absent one is "".
func (d *Decoder) Text(n *Node, what string) string {
	if n.Empty() {
		return ""
	}
	if n.Kind != Scalar {
		d.Fail(n, "%s must be a single value", what)
	}
	return strings.TrimSpace(n.Text)
}

// Choice reads one of the valid words, in any case.
func (d *Decoder) Choice(n *Node, what string, valid []string) string {
	word := strings.ToLower(d.Text(n, what))
	if word != "" && !slices.Contains(valid, word) {
		d.Fail(n, "unknown %s %q; %s", what, n.Text, spelling.Hint(word, valid))
	}
	return word
}

// List reads a list of single values, or one that stands alone.
func (d *Decoder) List(n *Node, what string) []*Node {
	var values []*Node
	for _, item := range n.Each() {
		if item.Kind != Scalar {
			d.Fail(item, "%s must be a value or a list of values", what)
		} else if text := strings.TrimSpace(item.Text); text != "" {
			values = append(values, &Node{Line: item.Line, Column: item.Column, Text: text})
		}
	}
	return values
}

// Words is List, but it also reads "a, b" outside brackets as two values.
func (d *Decoder) Words(n *Node, what string) []*Node {
	if n.Empty() || n.Kind != Scalar {
		return d.List(n, what)
	}
	split := &Node{Kind: Sequence}
	for word := range strings.SplitSeq(n.Text, ",") {
		split.Items = append(split.Items, &Node{Line: n.Line, Column: n.Column, Text: word})
	}
	return d.List(split, what)
}
