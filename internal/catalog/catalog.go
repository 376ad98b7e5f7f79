// Package catalog lists the endpoints to try, from scan reports, OpenAPI descriptions, HAR
// recordings and the policy, with whatever those know of how to call each.
package catalog

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

const maxSize = 512 << 20

// An Endpoint is one method of one route.
type Endpoint struct {
	policy.Pattern
	// Handler is where the code serves it, if a scan says so.
	Handler matrix.Location
	Payload remote.Payload
	// Values holds a value for each parameter, or "". Unless Recorded, they are only examples.
	Values   []string
	Recorded bool
}

// A Source is the content of one file.
type Source struct {
	Endpoints []Endpoint
	// Unusable counts the endpoints of the file that cannot be tried. Warnings say why.
	Unusable int
	Warnings []string
	// recorded is true if the routes are concrete paths.
	recorded bool
}

// Options narrow what is taken from a file.
type Options struct {
	// Service picks one service of a scan report.
	Service string
	// Host picks the requests of a recording.
	Host string
}

// Load reads a scan report, an OpenAPI 2 or 3 description or a HAR file, and tells which by its content.
func Load(name string, options Options) (*Source, error) {
	data, err := readJSON(name)
	if err != nil {
		return nil, err
	}
	var keys struct{ Evidence, Log, Swagger, OpenAPI present }
	_ = json.Unmarshal(data, &keys) // Any other value than an object has none of the keys.
	s := &Source{}
	switch {
	case bool(keys.Swagger || keys.OpenAPI):
		err = s.readOpenAPI(name, data, bool(keys.Swagger))
	case bool(keys.Log):
		err = s.readHAR(data, options.Host)
	case bool(keys.Evidence):
		err = s.readScan(data, options.Service)
	default:
		err = errors.New("it is not the JSON report of whocan scan, an OpenAPI description or a HAR file")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if err == nil && len(s.Endpoints) == 0 {
		err = errors.New("it lists no endpoint that can be tried")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for i, warning := range s.Warnings {
		s.Warnings[i] = name + ": " + warning
	}
	return s, nil
}

// present notes that a key is there, whatever it holds.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// readJSON reads JSON, or YAML as JSON.
func readJSON(name string) ([]byte, error) {
	data, err := document.ReadFile(name, maxSize)
	if err != nil {
		return nil, err
	}
	text := document.Text(data)
	if data = []byte(text); json.Valid(data) {
		return data, nil
	}
	d := document.Decoder{File: name}
	root := d.Parse(text)
	if err := d.Err(); err != nil {
		return nil, err
	}
	return json.Marshal(root.Data(func(n *document.Node) string { return n.Text }))
}

func (s *Source) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// add lists an endpoint, or says why it cannot be tried.
func (s *Source) add(method, route string, e Endpoint) {
	var err error
	if e.Pattern, err = policy.ParseRoute(method, route); err != nil {
		s.Unusable++
		s.warn("not tested: %v", err)
		return
	}
	s.Endpoints = append(s.Endpoints, e)
}
