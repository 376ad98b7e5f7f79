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
		{"html", scanHTML, nil},
		{"sarif", scanSARIF, nil},
		{"csv", scanCSV, nil},
		{"markdown", scanMarkdown, nil},
		{"openapi", scanOpenAPI, nil},
	}
}

// A Folder is what some formats need to know of the scanned folder. With the zero Folder they quote nothing.
type Folder struct {
	// InRepository is the folder's path from the root of its repository, with forward slashes, or empty.
	InRepository string
	// Lines returns a file without its secrets, or nil if it may not be shown.
	Lines func(file string) []string
}

func (f Folder) lines(file string) []string {
	if f.Lines == nil {
		return nil
	}
	return f.Lines(file)
}
