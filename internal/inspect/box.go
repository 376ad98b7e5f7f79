// Package inspect holds the five tools by which a model looks into a scanned folder.
// They only read, they cannot leave the folder or open its secrets, and their output is bounded.
package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/query"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/source"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// The bounds of a tool's output: in bytes for the whole, and in characters for a line.
const (
	MaxOutput = 12_000
	maxLine   = 400
)

// Options say what the tools show.
type Options struct {
	// HideComments takes comments out of all output, and refuses files of prose.
	HideComments bool
	// Engine answers queries. If it is nil, the folder is indexed when the first one comes.
	Engine query.Engine
	// Scan gives the folder's access matrix.
	Scan func(context.Context) (*matrix.Result, error)
}

// A Box is the tools for one folder, as it was when the Box was opened. It is safe for concurrent use.
type Box struct {
	options Options
	root    *os.Root
	tree    *source.Tree
	// indexing guards options.Engine.
	indexing sync.Mutex
}

// Open lists a folder's files. The caller must close the Box.
func Open(dir string, options Options) (*Box, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	tree, err := source.New(filepath.Base(dir), screened{root.FS(), root})
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &Box{options: options, root: root, tree: tree}, nil
}

// Close releases the folder.
func (b *Box) Close() error { return b.root.Close() }

// A Tool describes one of the tools to a model.
type Tool struct {
	Name, Description string
	Parameters        []Parameter

	run func(*Box, context.Context, Arguments) ([]string, error)
}

// A Parameter is a string, unless it is a Number.
type Parameter struct {
	Name, Description string
	Required, Number  bool
}

// Schema is the JSON Schema of the tool's input.
func (t Tool) Schema() map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range t.Parameters {
		typ := "string"
		if p.Number {
			typ = "integer"
		}
		if properties[p.Name] = map[string]any{"type": typ, "description": p.Description}; p.Required {
			required = append(required, p.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// Tools lists the five tools.
func Tools() []Tool {
	return []Tool{
		{"joern_query", "Run a query in a subset of Joern's language over the application's code. A decorator counts as an annotation.\n" + query.Reference(), []Parameter{
			{Name: "query", Description: `Such as cpg.method.where(_.annotation.name("Admin.*")).fullName.l`, Required: true},
		}, (*Box).joernQuery},
		{"read_file", "Read a file of the application with line numbers, or list a folder.", []Parameter{
			{Name: "path", Description: "Relative to the scanned folder.", Required: true},
			{Name: "start_line", Description: "The first line to show.", Number: true},
			{Name: "end_line", Description: "The last line to show.", Number: true},
		}, (*Box).readFile},
		{"grep_code", "Find the lines of the application that match a regular expression.", []Parameter{
			{Name: "pattern", Description: "In RE2 syntax; start with (?i) to ignore case.", Required: true},
			{Name: "path", Description: "A file or folder to search; by default, all."},
		}, (*Box).grepCode},
		{"list_controllers", "List the classes and modules that handle requests, each with its file and a count of its endpoints by access.", []Parameter{
			{Name: "contains", Description: "Keep only those whose name or file holds this text."},
		}, (*Box).listControllers},
		{"sample_endpoint", "Show one endpoint: who can call it, the evidence, and its handler's code.", []Parameter{
			{Name: "route", Description: `A path or a route, with or without a method, such as "GET /api/users/7".`, Required: true},
		}, (*Box).sampleEndpoint},
	}
}

// Arguments are those of one call, checked against its Tool.
type Arguments map[string]any

// Text returns a string, or "" if it was not given.
func (a Arguments) Text(name string) string {
	text, _ := a[name].(string)
	return text
}

// Number returns a whole number that is not negative, or 0 if it was not given.
func (a Arguments) Number(name string) int {
	const largest = 1 << 30
	number, _ := a[name].(float64)
	return int(min(max(number, 0), largest))
}

// Call runs a tool on a JSON object. Its error is meant for whoever called the tool, and is bounded too.
func (b *Box) Call(ctx context.Context, name string, input []byte) (string, error) {
	lines, err := b.call(ctx, name, input)
	if err != nil {
		return "", errors.New(Bound(strings.Split(err.Error(), "\n")))
	}
	return Bound(lines), nil
}

func (b *Box) call(ctx context.Context, name string, input []byte) ([]string, error) {
	var names []string
	for _, tool := range Tools() {
		if names = append(names, tool.Name); tool.Name == name {
			args, err := tool.Read(input)
			if err != nil {
				return nil, err
			}
			return tool.run(b, ctx, args)
		}
	}
	return nil, fmt.Errorf("there is no tool %q; %s", name, spelling.Hint(name, names))
}

// Read checks the input of a call.
func (t Tool) Read(input []byte) (Arguments, error) {
	var args Arguments
	if len(input) > 0 && json.Unmarshal(input, &args) != nil {
		return nil, fmt.Errorf("the arguments of %s are not a JSON object", t.Name)
	}
	var names []string
	for _, p := range t.Parameters {
		_, isText := args[p.Name].(string)
		_, isNumber := args[p.Name].(float64)
		switch names = append(names, p.Name); {
		case p.Required && (args[p.Name] == nil || args[p.Name] == ""):
			return nil, fmt.Errorf("%s needs the argument %q", t.Name, p.Name)
		case args[p.Name] != nil && p.Number && !isNumber:
			return nil, fmt.Errorf("the argument %q must be a number", p.Name)
		case args[p.Name] != nil && !p.Number && !isText:
			return nil, fmt.Errorf("the argument %q must be a string", p.Name)
		}
	}
	for name := range args {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s takes only the arguments %s", t.Name, strings.Join(names, ", "))
		}
	}
	return args, nil
}

// Bound joins lines within MaxOutput, makes them safe to print, and says what it left out.
func Bound(lines []string) string {
	const notice = 100
	var out strings.Builder
	for i, line := range lines {
		if short := fmt.Sprintf("%.*s", maxLine, line); short != line {
			line = short + " ..."
		}
		if line = strings.TrimRight(report.Clean(line), " "); out.Len()+len(line) > MaxOutput-notice {
			fmt.Fprintf(&out, "[%d more lines were left out; ask for less, or for a later part]\n", len(lines)-i)
			break
		}
		out.WriteString(line + "\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}
