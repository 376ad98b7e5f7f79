package report

import "io"

// A Format is one way to write reports.
type Format struct {
	Name string
	Scan func(io.Writer, *Scan, Display) error
	// Explain is nil if the format cannot hold an explanation.
	Explain func(io.Writer, *Explanation, Display) error
}

// Formats is the registry. The default comes first.
func Formats() []Format {
	return []Format{
		{"text", scanText, explainText},
		{"json", scanJSON, explainJSON},
	}
}
