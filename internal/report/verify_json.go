package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/whocan-dev/whocan/internal/verify"
)

// verifySchemaVersion changes when a key is renamed or removed, and not when one is added.
const verifySchemaVersion = 1

type wireVerification struct {
	SchemaVersion int             `json:"schema_version"`
	Target        string          `json:"target"`
	Policy        wirePolicy      `json:"policy"`
	Outcome       verify.Outcome  `json:"outcome"`
	Reason        string          `json:"reason"`
	DryRun        bool            `json:"dry_run"`
	Interrupted   bool            `json:"interrupted"`
	Metrics       wireCaseMetrics `json:"metrics"`
	Identities    []wireIdentity  `json:"identities"`
	Warnings      []string        `json:"warnings"`
}

type wirePolicy struct {
	File   string `json:"file"`
	Digest string `json:"digest"`
}

type wireCaseMetrics struct {
	TP        int     `json:"TP"`
	TN        int     `json:"TN"`
	FP        int     `json:"FP"`
	FN        int     `json:"FN"`
	NF        int     `json:"NF"`
	Error     int     `json:"ERROR"`
	Skipped   int     `json:"SKIPPED"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Accuracy  float64 `json:"accuracy"`
	Coverage  float64 `json:"coverage"`
	Cases     int     `json:"cases"`
	NotTested int     `json:"not_tested"`
	Unproven  int     `json:"unproven"`
	Concealed int     `json:"concealed"`
	Review    int     `json:"review"`
	Unlisted  int     `json:"endpoints_without_cases"`
}

type wireIdentity struct {
	Name        string   `json:"name"`
	Roles       []string `json:"roles"`
	Permissions []string `json:"permissions"`
	SignedIn    bool     `json:"signed_in"`
	Problem     *string  `json:"problem"`
}

type wireCase struct {
	Identity   string           `json:"identity"`
	Method     string           `json:"method"`
	Route      string           `json:"route"`
	Path       string           `json:"path"`
	Ownership  verify.Ownership `json:"ownership"`
	Expected   string           `json:"expected"`
	Status     int              `json:"status"`
	Verdict    verify.Verdict   `json:"verdict"`
	Control    bool             `json:"control"`
	Note       string           `json:"note"`
	Unproven   bool             `json:"unproven"`
	Concealed  bool             `json:"concealed"`
	Review     bool             `json:"review"`
	PolicyLine int              `json:"policy_line"`
	Location   *wireLocation    `json:"location"`
	Curl       *string          `json:"curl"`
}

// verifyJSON writes one case to a line as it goes, so that a large run is never in memory twice.
func verifyJSON(w io.Writer, v *Verification, _ Display) error {
	m := v.Metrics()
	head := wireVerification{
		SchemaVersion: verifySchemaVersion, Target: v.Target, Policy: wirePolicy{v.Policy, v.Digest},
		DryRun: v.DryRun, Interrupted: v.Interrupted, Warnings: words(v.Warnings),
		Metrics: wireCaseMetrics{
			m.Count[verify.TP], m.Count[verify.TN], m.Count[verify.FP], m.Count[verify.FN], m.Count[verify.NF], m.Count[verify.Error], m.Count[verify.Skipped],
			m.Precision, m.Recall, m.F1, m.Accuracy, m.Coverage, m.Cases, m.Cases - m.Proving, m.Unproven, m.Concealed, m.Review, v.Unlisted,
		},
	}
	head.Outcome, head.Reason = v.Outcome()
	for i, c := range v.Callers {
		head.Identities = append(head.Identities, wireIdentity{c.Name, words(c.Roles), words(c.Permissions), i > 0 && c.Problem == "" && !v.DryRun, orNull(c.Problem)})
	}
	var piece bytes.Buffer
	if err := writeJSON(&piece, head); err != nil {
		return err
	}
	out, encoder := bufio.NewWriterSize(w, 64<<10), json.NewEncoder(&piece)
	encoder.SetEscapeHTML(false)
	writeEscaped(out, append(bytes.TrimSuffix(piece.Bytes(), []byte("\n}\n")), ",\n  \"cases\": ["...))
	separator := "\n    "
	for _, c := range v.Cases {
		piece.Reset()
		piece.WriteString(separator)
		if err := encoder.Encode(&wireCase{
			c.Identity, c.Endpoint.Method, c.Endpoint.Route, c.Path, c.Ownership, expectation(c), c.Status, c.Verdict, c.Control, c.Note,
			c.Unproven, c.Concealed, c.Review, c.Line, locationToWire(c.Endpoint.Handler), orNull(c.Curl),
		}); err != nil {
			return err
		}
		writeEscaped(out, bytes.TrimSuffix(piece.Bytes(), []byte("\n")))
		separator = ",\n    "
	}
	writeEscaped(out, []byte("\n  ]\n}\n"))
	return out.Flush()
}
