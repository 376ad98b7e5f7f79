package config

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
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
