package config

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// NoGate is the value of fail-on under which no finding fails a scan.
const NoGate = "none"

// FailOnNames lists the values of fail-on.
func FailOnNames() []string { return append(findings.GradeNames(), NoGate) }

// ParsePercentage reads a number from 0 to 100, with or without its sign.
func ParsePercentage(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "%")), 64)
	if err != nil || !(n >= 0 && n <= 100) {
		return 0, errors.New(strconv.Quote(text) + " is not a percentage from 0 to 100")
	}
	return n, nil
}

// respellKeys lets the name of a flag be written with an underscore.
func respellKeys(root *document.Node) {
	for _, e := range root.Entries {
		if e.Key.Text == "fail_on" || e.Key.Text == "min_coverage" {
			e.Key.Text = strings.ReplaceAll(e.Key.Text, "_", "-")
		}
	}
}

func (d *decoder) percentage(n *document.Node) float64 {
	text := d.Text(n, "min-coverage")
	if text == "" {
		return 0
	}
	percent, err := ParsePercentage(text)
	if err != nil {
		d.Fail(n, "min-coverage: %v", err)
	}
	return percent
}

// baseline checks only the name, since a command that needs no baseline must not fail for want of one. ReadText checks its links.
func (d *decoder) baseline(n *document.Node) string {
	name := strings.ReplaceAll(d.Text(n, "baseline"), `\`, "/")
	if name != "" && (!filepath.IsLocal(filepath.FromSlash(name)) || strings.HasPrefix(name, "~")) {
		d.Fail(n, "baseline: %q %v", name, errOutside)
	}
	return name
}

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
	if ig.Fingerprint != "" && !fingerprint.MatchString(ig.Fingerprint) {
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
