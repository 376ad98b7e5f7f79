package oracle

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	// workMarker is in the answer of a handler that did its work.
	workMarker = "handler-ran"
	// refusalMarker is in a refusal whose status does not show that it is one.
	refusalMarker = "request-refused"
	// routeHeader is set by a probe to the template of the route that was chosen.
	routeHeader = "X-Probe-Route"
	// wroteHeader is set by a probe if the request changed the database.
	wroteHeader = "X-Probe-Wrote"
)

// A Route is an entry of the framework's own route table.
type Route struct {
	// Method is upper case, or ANY.
	Method string
	// Template may constrain its variables, as in {id:[0-9]+}.
	Template string
}

// An App is a running application.
type App struct {
	// URL is the scheme, host and port.
	URL    string
	Routes []Route
	// Headers holds the credentials of each identity, by its name.
	Headers map[string]http.Header
}

// Observe calls every route with every method that it serves, as each identity.
// An answer that is neither work nor a refusal is an error, so that a broken
// handler cannot pass for a protected one.
func Observe(ctx context.Context, app App, identities []Identity, values Values) (Observation, error) {
	transport := &http.Transport{ResponseHeaderTimeout: time.Minute}
	defer transport.CloseIdleConnections()
	o := observer{app: app, transport: transport, identities: identities, values: values}

	rows := map[string]Row{}
	for _, route := range app.Routes {
		for _, method := range expand(route.Method) {
			key := plain(route.Template) + " " + method
			if _, seen := rows[key]; seen {
				continue
			}
			row, served, err := o.row(ctx, method, route.Template)
			switch {
			case err != nil:
				return Observation{}, err
			case served:
				rows[key] = row
			case route.Method != matrix.AnyMethod:
				return Observation{}, fmt.Errorf("%s %s is listed, but the method is not allowed", method, route.Template)
			}
		}
	}
	if len(rows) == 0 {
		return Observation{}, fmt.Errorf("the application at %s has no routes", app.URL)
	}
	observation := Observation{Identities: identities}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		observation.Rows = append(observation.Rows, rows[key])
	}
	return observation, nil
}

// expand lists the methods that a route's or an endpoint's method stands for.
func expand(method string) []string {
	if method == matrix.AnyMethod {
		return []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	}
	return []string{method}
}

type observer struct {
	app        App
	transport  http.RoundTripper
	identities []Identity
	values     Values
}

// row tries concrete paths until one is served, so it finds the weakest of them.
// It also reports whether the handler takes the method at all.
func (o observer) row(ctx context.Context, method, template string) (Row, bool, error) {
	row := Row{Method: method, Route: plain(template), Admitted: map[string]string{}}
	allowed := true
	for _, identity := range o.identities {
		paths, err := concretePaths(template, o.values, o.owner(identity))
		if err != nil {
			return Row{}, false, err
		}
		for _, path := range paths {
			got, err := o.call(ctx, method, path, template, identity)
			if err != nil {
				return Row{}, false, fmt.Errorf("%s %s as %s: %w", method, path, identity.Name, err)
			}
			allowed = allowed && got != wrongMethod
			if got == worked {
				row.Admitted[identity.Name] = path
				break
			}
		}
	}
	return row, allowed || len(row.Admitted) > 0, nil
}

// owner names the user whose objects an identity asks for. The anonymous caller
// owns nothing, and asks for those of a user who exists.
func (o observer) owner(identity Identity) string {
	for _, candidate := range append([]Identity{identity}, o.identities...) {
		if candidate.SignedIn {
			return candidate.Name
		}
	}
	return identity.Name
}

type outcome int

const (
	refused outcome = iota
	worked
	otherRoute
	wrongMethod
)

func (o observer) call(ctx context.Context, method, path, template string, identity Identity) (outcome, error) {
	var body io.Reader
	if method != http.MethodGet && method != http.MethodDelete {
		body = strings.NewReader(`{"title": "Changed"}`)
	}
	request, err := http.NewRequestWithContext(ctx, method, o.app.URL+path, body)
	if err != nil {
		return refused, err
	}
	maps.Copy(request.Header, o.app.Headers[identity.Name])
	request.Header.Set("Content-Type", "application/json")
	response, err := o.transport.RoundTrip(request)
	if err != nil {
		return refused, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return refused, err
	}
	return classify(response.StatusCode, response.Header, string(text), template)
}

func classify(status int, header http.Header, body, template string) (outcome, error) {
	if strings.Contains(body, workMarker) || header.Get(wroteHeader) != "" {
		switch header.Get(routeHeader) {
		case "":
			return refused, fmt.Errorf("a handler ran, but the probe did not set %s", routeHeader)
		case template:
			return worked, nil
		default:
			return otherRoute, nil
		}
	}
	switch {
	case status == http.StatusMethodNotAllowed:
		return wrongMethod, nil
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusFound,
		strings.Contains(body, refusalMarker):
		return refused, nil
	}
	return refused, fmt.Errorf("status %d is neither work nor a refusal: %.300s", status, body)
}
