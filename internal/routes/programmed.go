package routes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// Primitives lists the names of the primitives that this package adds.
func Primitives() []string {
	return append(registryPrimitives(), "route", "pathRegex", "pathOf", "handlers", "patternMatches", "resources", "mountResource")
}

// Programmed runs set-up code, which registers routes in the order in which they are tried.
func Programmed(m *eval.Machine, setup func()) *Table {
	t := &Table{Ordered: true}
	m.Define("route", eval.Primitive{Whole: true, Run: t.register})
	m.Define("pathRegex", eval.Primitive{Run: pathRegex})
	m.Define("pathOf", eval.Primitive{Run: pathOf})
	m.Setup(setup)
	// Code that runs under several conditions may register one route under each.
	var reachable, prefixes []*Route
	for _, route := range t.Routes {
		form := route.Forms[0]
		rival := t.shadowing(route, form)
		if rival != nil && !route.Unresolved {
			// Its shorter forms may still be reached.
			if left := slices.DeleteFunc(slices.Clone(route.Forms), func(form urlpath.Pattern) bool { return t.shadowing(route, form) != nil }); len(left) > 0 {
				route.Forms, rival = left, nil
			}
		}
		if i := slices.IndexFunc(prefixes, route.startsWith); i >= 0 {
			rival = prefixes[i]
		}
		if rival == nil || route.Unresolved {
			reachable = append(reachable, route)
			if route.Prefix && !route.Inexact && !route.Unresolved && route.Given == logic.True {
				prefixes = append(prefixes, route)
			}
		} else if !route.Supplied && rival.View != route.View {
			m.Program.Log.Add(matrix.Skipped, route.Site, "The route %s is never reached, since the one%s takes its requests.", form, eval.Place(rival.Site))
		}
	}
	return &Table{Routes: reachable, Ordered: true}
}

// shadowing returns an earlier route that takes every request for one form of a route, or nil.
func (t *Table) shadowing(route *Route, form urlpath.Pattern) *Route {
	rival := t.Rival(route, "", form.Example())
	if rival == nil || len(form.Variables()) == 0 || slices.ContainsFunc(rival.Forms, func(own urlpath.Pattern) bool { return own.Key() == form.Key() }) {
		return rival
	}
	return nil
}

// startsWith reports whether every form of a route starts with a form of another that has no variables.
func (r *Route) startsWith(other *Route) bool {
	return slices.ContainsFunc(other.Forms, func(start urlpath.Pattern) bool {
		return len(start.Variables()) == 0 && !slices.ContainsFunc(r.Forms, func(form urlpath.Pattern) bool {
			return !strings.HasPrefix(form.String(), start.String())
		})
	})
}

// register is route(regexes, view, site, supplied=, inexact=, facts=, prefix=).
func (t *Table) register(m *eval.Machine, a eval.Args) eval.Value {
	pieces, _ := m.Elements(a.At(0))
	site, _ := a.At(2).(matrix.Location)
	var add func(done []string)
	add = func(done []string) {
		if len(done) < len(pieces) {
			m.Each(pieces[len(done)], func(piece eval.Value) eval.Value {
				add(append(slices.Clip(done), m.TextOf(piece)))
				return piece
			})
			return
		}
		paths, exact := urlpath.FromRegexes(done)
		for _, forms := range paths {
			route := &Route{
				Given: m.Path(), Site: site, View: a.At(1), Facts: a.Or(5, "facts"), Supplied: m.Truth(a.Or(3, "supplied")) == logic.True,
				Inexact: !exact || m.Truth(a.Or(4, "inexact")) != logic.False, Unresolved: strings.Contains(forms[0], urlpath.Unresolved),
				Prefix: m.Truth(a.Or(6, "prefix")) == logic.True,
			}
			for _, form := range forms {
				route.Forms = append(route.Forms, urlpath.Parse(form))
			}
			t.add(m, route)
		}
	}
	add(nil)
	return eval.Nil{}
}

func (t *Table) add(m *eval.Machine, route *Route) {
	if route.Unresolved {
		m.Program.Log.Add(matrix.Unresolved, route.Site, "A part of the route %s could not be worked out.", route.Forms[0])
	}
	t.Routes = append(t.Routes, route)
}

// pathOf gives the path that regular expressions stand for, unknown where it has variables.
func pathOf(m *eval.Machine, a eval.Args) eval.Value {
	pieces, _ := m.Elements(a.At(0))
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = m.TextOf(piece)
	}
	paths, _ := urlpath.FromRegexes(texts)
	known, _, variable := strings.Cut(paths[0][0], "{")
	if variable {
		known += eval.Hole
	}
	return m.Text(known)
}

var converted = lazyregexp.New(`<(?:([^>:]+):)?([^>]+)>`)

// pathRegex is pathRegex(path, converters). It rewrites a path with <converter:name>
// variables as a regular expression, given each converter's.
func pathRegex(m *eval.Machine, a eval.Args) eval.Value {
	path := m.TextOf(a.At(0))
	regex, end := "", 0
	for _, at := range converted().FindAllStringSubmatchIndex(path, -1) {
		constraint := "[^/]+"
		if at[2] >= 0 {
			if known, ok := m.Call(m.Builtin("get"), eval.With(a.At(1), path[at[2]:at[3]])).(string); ok {
				constraint = known
			}
		}
		regex += regexp.QuoteMeta(path[end:at[0]]) + "(?P<" + path[at[4]:at[5]] + ">" + constraint + ")"
		end = at[1]
	}
	return m.Text(regex+regexp.QuoteMeta(path[end:]), a.At(0))
}
