package config

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func (d *decoder) ignores(n *document.Node) (ignores []findings.Ignore) {
	if !n.Empty() && n.Kind != document.Sequence {
		d.Fail(n, `ignore must be a list; start each entry with "- rule:"`)
		return nil
	}
	for _, item := range n.Each() {
		faults := d.Faults()
		fields := d.Fields(item, "an entry of ignore", "rule", "endpoint", "service", "fingerprint", "reason")
		if d.Faults() == faults {
			ignores = append(ignores, d.ignore(item, fields))
		}
	}
	return ignores
}

func (d *decoder) ignore(n *document.Node, fields map[string]*document.Node) findings.Ignore {
	ig := findings.Ignore{
		Source:      findings.FromConfig,
		Rule:        d.Choice(fields["rule"], "rule", findings.RuleIDs()),
		Service:     d.Text(fields["service"], "service"),
		Fingerprint: strings.ToLower(d.Text(fields["fingerprint"], "fingerprint")),
		Reason:      strings.Join(strings.Fields(d.Text(fields["reason"], "reason")), " "),
		Location:    matrix.Location{File: d.name, Line: n.Line},
	}
	if ig.Rule == "" {
		d.Fail(n, "an entry of ignore needs a rule: one of %s", strings.Join(findings.RuleIDs(), ", "))
	}
	if ig.Reason == "" {
		d.Fail(n, "an entry of ignore needs a reason, so that a reviewer can check it")
	}
	if ig.Fingerprint != "" && !fingerprint().MatchString(ig.Fingerprint) {
		d.Fail(fields["fingerprint"], "fingerprint must be the 16 digits that the report gives, not %q", ig.Fingerprint)
	}
	// An endpoint that is left blank must not widen the entry to every endpoint.
	if at, given := fields["endpoint"]; given {
		var err error
		if ig.Target, err = assess.ParseTarget(d.Text(at, "endpoint")); err != nil {
			d.Fail(at, "%v", err)
		}
	}
	return ig
}
