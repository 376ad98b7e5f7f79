// Package baseline reads and writes the file of findings that a team has accepted for now.
//
// The file has one line for each rule and endpoint, sorted, and holds no line numbers or
// hashes. It thus reads well in a review, merges cleanly, and outlasts changes to the code around it.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const version = "1"

// Parse reads the text of the file called name. An empty text is an empty baseline.
func Parse(name, text string) ([]findings.Ignore, error) {
	d := &document.Decoder{File: name}
	root := d.Parse(text)
	if d.Err() != nil || root.Empty() || !d.Version(root, version) {
		return nil, d.Err()
	}
	if slices.ContainsFunc(root.Entries, func(e document.Entry) bool { return e.Key.Text == "schema_version" }) {
		return nil, fmt.Errorf("%s is a report, not a baseline; --update-baseline writes one", name)
	}
	list := d.Fields(root, "a baseline", "$schema", "version", "findings")["findings"]
	if !list.Empty() && list.Kind != document.Sequence {
		d.Fail(list, "findings must be a list")
		return nil, d.Err()
	}
	var entries []findings.Ignore
	for _, item := range list.Each() {
		faults := d.Faults()
		if fields := d.Fields(item, "an entry", "endpoint", "service", "rule", "access", "reason"); d.Faults() == faults {
			entries = append(entries, entry(d, item, fields))
		}
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return entries, nil
}

func entry(d *document.Decoder, n *document.Node, fields map[string]*document.Node) findings.Ignore {
	e := findings.Ignore{
		Source: findings.FromBaseline,
		// A rule that this version lacks makes a stale entry, and no error, so that versions can share a file.
		Rule:     strings.ToLower(d.Text(fields["rule"], "rule")),
		Service:  d.Text(fields["service"], "service"),
		Access:   access.Level(d.Choice(fields["access"], "access", access.LevelNames())),
		Reason:   d.Text(fields["reason"], "reason"),
		Location: matrix.Location{File: d.File, Line: n.Line},
	}
	// The route is taken as it is written, since it must come back just as a scan gave it.
	method, route, _ := strings.Cut(d.Text(fields["endpoint"], "endpoint"), " ")
	e.Target = assess.Target{Method: strings.ToUpper(method), Path: strings.TrimSpace(route)}
	if e.Rule == "" || e.Target.Path == "" {
		d.Fail(n, `an entry needs a rule, and an endpoint such as "GET /api/users/{id}"`)
	}
	return e
}

// Prune returns the entries less the stale ones.
func Prune(entries []findings.Ignore, stale []findings.StaleIgnore) []findings.Ignore {
	gone := map[findings.Ignore]bool{}
	for _, s := range stale {
		gone[s.Ignore] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e findings.Ignore) bool { return gone[e] })
}

// Update prunes the entries, and adds those that hide the active findings. An entry that
// replaces a stale one has no reason, since the old one was given for something else.
func Update(entries []findings.Ignore, result *matrix.Result, sifted findings.Sifted) []findings.Ignore {
	entries = narrow(Prune(entries, sifted.Stale), result, sifted.Suppressed)
	added := map[findings.Ignore]bool{}
	for _, f := range sifted.Active {
		for _, e := range findings.Accept(result, f) {
			if !added[e] {
				added[e], entries = true, append(entries, e)
			}
		}
	}
	return entries
}

// narrow replaces an entry that names no service, and so covers all, with one for each service in which it hides something.
func narrow(entries []findings.Ignore, result *matrix.Result, hidden []findings.Suppressed) (narrowed []findings.Ignore) {
	services := map[findings.Ignore][]string{}
	for _, s := range hidden {
		if name := findings.EntryService(result, s.Finding); !slices.Contains(services[s.By], name) {
			services[s.By] = append(services[s.By], name)
		}
	}
	for _, e := range entries {
		if e.Service != "" || len(services[e]) == 0 {
			narrowed = append(narrowed, e)
			continue
		}
		for _, name := range services[e] {
			e.Service = name
			narrowed = append(narrowed, e)
		}
	}
	return narrowed
}

// Write writes a baseline.
func Write(w io.Writer, entries []findings.Ignore) error {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b findings.Ignore) int {
		return cmp.Or(strings.Compare(a.Service, b.Service), strings.Compare(a.Target.Path, b.Target.Path),
			strings.Compare(a.Target.Method, b.Target.Method), strings.Compare(a.Rule, b.Rule))
	})
	var lines []string
	for _, e := range entries {
		var pairs []string
		for _, field := range [][2]string{{"service", e.Service}, {"endpoint", e.Target.String()}, {"rule", e.Rule}, {"access", string(e.Access)}, {"reason", e.Reason}} {
			// An empty reason is written, to be filled in.
			if field[1] != "" || field[0] == "reason" {
				pairs = append(pairs, quote(field[0])+": "+quote(field[1]))
			}
		}
		lines = append(lines, "\n    {"+strings.Join(pairs, ", ")+"}")
	}
	_, err := fmt.Fprintf(w, "{\n  \"version\": %s,\n  \"findings\": [%s\n  ]\n}\n", version, strings.Join(lines, ","))
	return err
}

func quote(text string) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return strings.TrimSuffix(b.String(), "\n")
}
