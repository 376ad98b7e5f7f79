package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	// maxAlternatives bounds an operation's security, which can grow exponentially with its requirement.
	maxAlternatives = 64
	signedInScheme  = "signedIn"
	nobodyScheme    = "nobody"
)

var (
	// anyMethods are the operations that stand for a route that takes every method.
	anyMethods     = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}
	openAPIMethods = slices.Concat(anyMethods, []string{"HEAD", "OPTIONS", "TRACE"})

	routeVariable = lazyregexp.New(`\{[^{}/]*\}`)
	notInName     = lazyregexp.New(`[^\pL\pN_.-]+`)
	notInID       = lazyregexp.New(`[^a-z0-9]+`)
	pathLiteral   = strings.NewReplacer("{", "%7B", "}", "%7D", "?", "%3F", "#", "%23", " ", "%20")
)

// An openAPIPath holds the routes that differ only in the names of their parameters, which OpenAPI takes to be one.
type openAPIPath struct {
	template   string
	parameters []object
	endpoints  []*matrix.Endpoint
}

// scanOpenAPI writes OpenAPI 3.1, the first version in which security of any kind can name roles.
func scanOpenAPI(w io.Writer, s *Scan, _ Display) error {
	paths, ids, tags := object{}, map[string]bool{}, map[string]bool{}
	for _, p := range openAPIPaths(s.Endpoints) {
		item, others := object{}, object{}
		operations := p.operations()
		for _, method := range slices.Sorted(maps.Keys(operations)) {
			// A filter drops whole operations. If it dropped rows, a weak one could vanish from an operation that stays.
			rows := operations[method]
			if !slices.ContainsFunc(rows, func(e *matrix.Endpoint) bool { return s.Filter.Keeps(e) != access.No }) {
				continue
			}
			operation := s.openAPIOperation(rows)
			operation["operationId"] = unused(ids, strings.Trim(notInID().ReplaceAllString(strings.ToLower(method+"_"+p.template), "_"), "_"))
			if tag := Clean(rows[0].Controller); tag != "" {
				operation["tags"], tags[tag] = []string{tag}, true
			}
			if slices.Contains(openAPIMethods, method) {
				item[strings.ToLower(method)] = operation
			} else {
				others[method] = operation
			}
		}
		if len(others) > 0 {
			item["x-whocan-other-methods"] = others
		}
		if len(item) == 0 {
			continue
		}
		if paths[p.template] = item; len(p.parameters) > 0 {
			item["parameters"] = p.parameters
		}
	}
	about := slices.Concat([]string{
		"Who can call each operation, as whocan read it from the source: " + headline(s.Assessment.Counts) + ".",
		"An operation with empty security is either public or unknown, and x-whocan-access says which.",
	}, s.caveats(), []string{s.filterNote(len(s.shown()))})
	return writeJSON(w, struct {
		OpenAPI    string   `json:"openapi"`
		Info       object   `json:"info"`
		Tags       []object `json:"tags"`
		Paths      object   `json:"paths"`
		Components object   `json:"components"`
	}{
		"3.1.0",
		object{"title": cmp.Or(Clean(s.Name), "application"), "version": "unversioned", "description": markdownText(strings.Join(about, " "))},
		each(slices.Sorted(maps.Keys(tags)), func(tag string) object { return object{"name": tag} }),
		paths,
		object{"securitySchemes": object{
			signedInScheme: placeholderScheme("A signed-in caller who holds every role and permission listed. " +
				"The header is a placeholder, since a scan does not tell how credentials travel."),
			nobodyScheme: placeholderScheme("No caller can meet this: the application refuses everyone."),
		}},
	})
}

func placeholderScheme(description string) object {
	return object{"type": "apiKey", "in": "header", "name": "Authorization", "description": description}
}

// unused returns name, or name with the first number that makes it new, and records it.
func unused(taken map[string]bool, name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[free] = true
	return free
}

func openAPIPaths(endpoints []matrix.Endpoint) []*openAPIPath {
	var paths []*openAPIPath
	byShape := map[string]*openAPIPath{}
	for i := range endpoints {
		p := newOpenAPIPath(endpoints[i].Route)
		shape := routeVariable().ReplaceAllString(p.template, "{}")
		if byShape[shape] == nil {
			byShape[shape], paths = p, append(paths, p)
		}
		byShape[shape].endpoints = append(byShape[shape].endpoints, &endpoints[i])
	}
	return paths
}

// newOpenAPIPath gives each parameter of a route a plain name of its own, and encodes what a path may not hold.
func newOpenAPIPath(route string) *openAPIPath {
	route = "/" + strings.TrimPrefix(Clean(route), "/")
	p, names, done := &openAPIPath{}, map[string]bool{}, 0
	for _, span := range routeVariable().FindAllStringIndex(route, -1) {
		written := route[span[0]+1 : span[1]-1]
		name := unused(names, cmp.Or(notInName().ReplaceAllString(written, ""), "parameter"))
		parameter := object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}}
		if strings.HasPrefix(written, "*") {
			parameter["description"] = "The rest of the path, which may hold slashes."
		}
		p.template += pathLiteral.Replace(route[done:span[0]]) + "{" + name + "}"
		p.parameters, done = append(p.parameters, parameter), span[1]
	}
	p.template += pathLiteral.Replace(route[done:])
	return p
}

// operations gives the rows that may answer each method. A row for any method yields to one for that method on its own route.
func (p *openAPIPath) operations() map[string][]*matrix.Endpoint {
	operations, own := map[string][]*matrix.Endpoint{}, map[endpointID]bool{}
	for _, e := range p.endpoints {
		if e.Method != matrix.AnyMethod {
			operations[e.Method], own[idOf(e)] = append(operations[e.Method], e), true
		}
	}
	methods := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(anyMethods), maps.Keys(operations)))))
	for _, e := range p.endpoints {
		for _, method := range methods {
			if e.Method == matrix.AnyMethod && !own[endpointID{e.Service, method, e.Route}] {
				operations[method] = append(operations[method], e)
			}
		}
	}
	return operations
}

type wireOperationRow struct {
	Service string `json:"service"`
	wireRoute
	Aliases    []string `json:"aliases"`
	Controller string   `json:"controller"`
	wireVerdict
	Location   *wireLocation    `json:"location"`
	Override   *wireMark        `json:"override,omitempty"`
	Hypothesis *wireSupposition `json:"hypothesis,omitempty"`
}

// openAPIOperation admits whoever any of its rows admits, so it is as weak as the weakest.
func (s *Scan) openAPIOperation(rows []*matrix.Endpoint) object {
	r := access.Any(each(rows, func(e *matrix.Endpoint) access.Requirement { return e.Requirement })...)
	notes := each(rows, func(e *matrix.Endpoint) string {
		text := markdownCode(name(s.Result, e)) + " is " + markdownText(asSentence(verdictInWords(e)))
		if len(e.Requirement.Reasons()) > 0 {
			text += " Why: " + markdownText(asSentence(why(e.Requirement)))
		}
		if mark, ok := s.Marks[e]; ok {
			text += " Override: " + markdownText(describeMark(mark))
		}
		if e.Supposition != nil {
			text += " Hypothesis: " + markdownText(asSentence(describeSupposition(e.Supposition)))
		}
		return text
	})
	return object{
		"summary": Clean(r.Brief()), "description": strings.Join(notes, "\n\n"),
		"security":        openAPISecurity(r),
		"responses":       object{"default": object{"description": "Responses are not analysed."}},
		"x-whocan-access": r.Level(), "x-whocan-requirement": r.String(), "x-whocan-partial": r.Partial(),
		"x-whocan-endpoints": each(rows, func(e *matrix.Endpoint) wireOperationRow {
			wire := endpointToWire(e, s.Marks)
			return wireOperationRow{e.Service, wireRoute{e.Method, e.Route}, wire.Aliases, wire.Controller, wire.wireVerdict, wire.Location, wire.Override, wire.Hypothesis}
		}),
	}
}

// openAPISecurity never asks for more than r is known to. An unknown verdict gets the
// empty list, since many readers take any entry, even an empty one, for protection.
func openAPISecurity(r access.Requirement) []object {
	switch level := r.Level(); {
	case !level.Protected():
		return []object{}
	case level == access.LevelDenied:
		return []object{{nobodyScheme: []string{}}}
	}
	known := r.Replace(func(leaf access.Requirement) access.Requirement {
		if leaf.Kind() == access.KindUnknown {
			return access.Authenticated()
		}
		return leaf
	})
	return each(grantSets(known), func(names []string) object { return object{signedInScheme: words(names)} })
}

// grantSets lists the sets of roles and permissions that each satisfy r for a signed-in caller.
// A part that would make too many is left out, which only admits more callers.
func grantSets(r access.Requirement) [][]string {
	var sets [][]string
	switch r.Kind() {
	case access.KindAny:
		for _, part := range r.Parts() {
			sets = append(sets, grantSets(part)...)
		}
	case access.KindAll:
		sets = [][]string{nil}
		for _, part := range r.Parts() {
			choices := grantSets(part)
			if len(sets) > 1 && len(choices) > 1 && len(sets)*len(choices) > maxAlternatives {
				continue
			}
			var product [][]string
			for _, set := range sets {
				for _, choice := range choices {
					product = append(product, slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, choice)))))
				}
			}
			sets = product
		}
	default:
		return [][]string{slices.Concat(r.Roles(), r.Permissions())}
	}
	slices.SortFunc(sets, slices.Compare)
	return slices.CompactFunc(sets, slices.Equal)
}
