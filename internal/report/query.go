package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/query"
)

// An Answer is everything that the query command reports.
type Answer struct {
	Query *query.Query
	*query.Result
	// Engine is "index" or "joern".
	Engine  string
	Skipped []matrix.Diagnostic
}

// QueryLines gives a result as text, a line for each row. The lines are not yet cleaned.
func QueryLines(r *query.Result) []string {
	if r.Scalar != nil {
		return []string{fmt.Sprint(r.Scalar)}
	}
	return each(r.Rows, func(row any) string {
		n, isNode := row.(query.Node)
		if !isNode {
			return fmt.Sprint(row)
		}
		what := cmp.Or(n.Code, n.FullName, n.Name)
		if n.Kind == "method" || n.Kind == "typeDecl" {
			what = n.FullName
		}
		if at := place(matrix.Location{File: n.File, Line: n.Line}); at != "" && n.Kind != "file" {
			return at + ": " + what
		} else if n.Kind == "file" {
			return n.Name
		}
		return what
	})
}

// QueryText writes an answer for people and for line-based tools.
func QueryText(w io.Writer, a *Answer) error {
	out := bufio.NewWriter(w)
	for _, line := range QueryLines(a.Result) {
		_, _ = out.WriteString(Clean(line) + "\n") // Flush returns the first error.
	}
	return out.Flush()
}

type wireNode struct {
	Kind     string  `json:"kind"`
	Name     *string `json:"name"`
	FullName *string `json:"full_name"`
	Code     *string `json:"code"`
	File     *string `json:"file"`
	Line     int     `json:"line"`
}

// QueryJSON writes an answer for programs.
func QueryJSON(w io.Writer, a *Answer) error {
	result := a.Scalar
	if result == nil {
		result = each(a.Rows, func(row any) any {
			if n, isNode := row.(query.Node); isNode {
				return wireNode{n.Kind, orNull(n.Name), orNull(n.FullName), orNull(n.Code), orNull(n.File), n.Line}
			}
			return row
		})
	}
	return writeJSON(w, struct {
		SchemaVersion int              `json:"schema_version"`
		Query         string           `json:"query"`
		Engine        string           `json:"engine"`
		Result        any              `json:"result"`
		Diagnostics   []wireDiagnostic `json:"diagnostics"`
	}{schemaVersion, a.Query.String(), a.Engine, result, each(a.Skipped, diagnosticToWire)})
}
