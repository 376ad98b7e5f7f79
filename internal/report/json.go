package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// schemaVersion changes when a key is renamed or removed, and not when one is added.
const schemaVersion = 1

type wireScan struct {
	SchemaVersion   int                `json:"schema_version"`
	AgentID         string             `json:"agent_id"`
	AgentName       string             `json:"agent_name"`
	Ran             bool               `json:"ran"`
	Application     wireApplication    `json:"application"`
	Filter          *wireFilter        `json:"filter"`
	DefenseMetadata wireDefense        `json:"defense_metadata"`
	Evidence        wireEvidence       `json:"evidence"`
	Metrics         wireMetrics        `json:"metrics"`
	Recommendation  wireRecommendation `json:"recommendation"`
	Findings        []wireFinding      `json:"findings"`
	Suppressed      []wireSuppressed   `json:"suppressed_findings"`
	StaleIgnores    []wireStaleIgnore  `json:"stale_ignores"`
	Overrides       []wireOverride     `json:"overrides"`
	Diagnostics     []wireDiagnostic   `json:"diagnostics"`
	// AI is present only under --ai.
	AI *wireConsultation `json:"ai,omitempty"`
}

type wireApplication struct {
	Name     string        `json:"name"`
	Services []wireService `json:"services"`
}

type wireService struct {
	Name       string   `json:"name"`
	Dir        string   `json:"dir"`
	Language   string   `json:"language"`
	Frameworks []string `json:"frameworks"`
}

type wireFilter struct {
	Roles  []string `json:"roles"`
	Access []string `json:"access"`
	Shown  int      `json:"shown"`
	Total  int      `json:"total"`
}

type wireDefense struct {
	Name      string               `json:"defense_name"`
	Type      string               `json:"defense_type"`
	Mechanism string               `json:"defense_mechanism"`
	Patterns  []wireDefensePattern `json:"defense_patterns"`
}

type wireDefensePattern struct {
	Type        string `json:"type"`
	Pattern     string `json:"pattern"`
	Description string `json:"description"`
}

type wireMetrics struct {
	Exposures      int            `json:"exposures"`
	Protected      int            `json:"protected"`
	Unprotected    int            `json:"unprotected"`
	Coverage       float64        `json:"coverage"`
	ByAccess       map[string]int `json:"by_access"`
	OpenByOmission int            `json:"open_by_omission"`
	Partial        int            `json:"partial"`
}

type wireRecommendation struct {
	Title          string `json:"title"`
	Summary        string `json:"summary"`
	Design         string `json:"design_recommendation"`
	Implementation string `json:"implementation_recommendation"`
	Rationale      string `json:"rationale"`
}

type wireFinding struct {
	Rule        string        `json:"rule"`
	Severity    string        `json:"severity"`
	Confidence  string        `json:"confidence"`
	Service     string        `json:"service"`
	Method      string        `json:"method"`
	Route       string        `json:"route"`
	Message     string        `json:"message"`
	Help        string        `json:"help"`
	Fix         string        `json:"fix"`
	Location    *wireLocation `json:"location"`
	Related     []wireStep    `json:"related"`
	Fingerprint string        `json:"fingerprint"`
	Endpoints   []wireRoute   `json:"endpoints"`
}

type wireRoute struct {
	Method string `json:"method"`
	Route  string `json:"route"`
}

type wireDiagnostic struct {
	Kind     string        `json:"kind"`
	Message  string        `json:"message"`
	Location *wireLocation `json:"location"`
}

func scanJSON(w io.Writer, s *Scan, _ Display) error {
	a, rows := s.Assessment, s.shown()
	r := a.Recommendation
	out := wireScan{
		SchemaVersion: schemaVersion,
		AgentID:       "endpoint_authorization",
		AgentName:     "Endpoint Authorization (Route-Level Access Control)",
		Ran:           true,
		Application: wireApplication{s.Name, each(s.Services, func(s matrix.Service) wireService {
			return wireService{s.Name, s.Dir, s.Language, each(s.Frameworks, func(f matrix.Framework) string { return f.ID })}
		})},
		DefenseMetadata: wireDefense{a.Defense.Name, a.Defense.Type, a.Defense.Mechanism,
			each(a.Defense.Patterns, func(p assess.DefensePattern) wireDefensePattern {
				return wireDefensePattern{string(p.Type), p.Pattern, p.Description}
			})},
		Evidence:       evidenceToWire(s, rows),
		Metrics:        metricsToWire(a.Counts),
		Recommendation: wireRecommendation{r.Title, r.Summary, r.Design, r.Implementation, r.Rationale},
		Findings:       each(s.Findings, findingToWire),
		Suppressed:     each(s.Suppressed, suppressedToWire),
		StaleIgnores:   each(s.StaleIgnores, staleIgnoreToWire),
		Overrides:      each(s.Outcomes, overrideToWire),
		Diagnostics:    each(s.Diagnostics, diagnosticToWire),
		AI:             consultationToWire(s.Consultation),
	}
	if s.Filter.Active() {
		out.Filter = &wireFilter{words(s.Filter.Roles), words(s.Filter.Levels), len(rows), a.Counts.Total}
	}
	return writeJSON(w, out)
}

func findingToWire(f findings.Finding) wireFinding {
	return wireFinding{
		Rule: f.Rule.ID, Severity: f.Severity.String(), Confidence: f.Confidence.String(),
		Service: f.Service, Method: f.Endpoints[0].Method, Route: f.Endpoints[0].Path,
		Message: f.Message, Help: f.Rule.Help, Fix: f.Fix,
		Location: locationToWire(f.Location), Related: each(f.Related, stepToWire),
		Fingerprint: f.Fingerprint,
		Endpoints:   each(f.Endpoints, func(t assess.Target) wireRoute { return wireRoute{t.Method, t.Path} }),
	}
}

func diagnosticToWire(d matrix.Diagnostic) wireDiagnostic {
	return wireDiagnostic{string(d.Kind), d.Message, locationToWire(d.Location)}
}

// each converts a list. Its result is never nil, so an empty list is written as [].
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func words[S ~string](list []S) []string { return each(list, func(s S) string { return string(s) }) }

// orNull turns an empty string into JSON's null.
func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// writeJSON also escapes the hidden characters that JSON would let through, so
// that the output is as safe on a terminal as the text report. Values do not change.
func writeJSON(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	writeEscaped(out, encoded.Bytes())
	return out.Flush()
}

// writeEscaped copies JSON, with an escape for each character that a terminal would obey or hide.
func writeEscaped(out *bufio.Writer, rest []byte) {
	for {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && hidden(r) })
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRune(rest[i:])
		_, _ = out.Write(rest[:i]) // Flush returns the first error.
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
		rest = rest[i+size:]
	}
	_, _ = out.Write(rest)
}
