package report

import "github.com/whocan-dev/whocan/internal/findings"

type wireIgnore struct {
	Source   string        `json:"source"`
	Rule     string        `json:"rule"`
	Endpoint *string       `json:"endpoint"`
	Service  *string       `json:"service"`
	Reason   *string       `json:"reason"`
	Location *wireLocation `json:"location"`
}

type wireSuppressed struct {
	wireFinding
	By wireIgnore `json:"suppressed_by"`
}

type wireStaleIgnore struct {
	wireIgnore
	Message string `json:"message"`
}

func ignoreToWire(ig findings.Ignore) wireIgnore {
	return wireIgnore{string(ig.Source), ig.Rule, orNull(ig.Target.String()), orNull(ig.Service), orNull(ig.Reason), locationToWire(ig.Location)}
}

func suppressedToWire(s findings.Suppressed) wireSuppressed {
	return wireSuppressed{findingToWire(s.Finding), ignoreToWire(s.By)}
}

func staleIgnoreToWire(s findings.StaleIgnore) wireStaleIgnore {
	return wireStaleIgnore{ignoreToWire(s.Ignore), s.Message}
}
