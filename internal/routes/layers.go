package routes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// Layers is an ordered list of values, each of which applies to some paths, whatever their case and final slash.
type Layers struct {
	layers []layer
	index  urlpath.Index
	// unsure lists the layers whose paths could not be worked out whole.
	unsure []int
}

type layer struct {
	value eval.Value
	given logic.Formula
	site  matrix.Location
	// written is the path, as Route.Written has it. A layer that is exact takes nothing below it.
	written string
	exact   bool
	// spelled is set if the path has a rest, of which the index knows only where it starts. It matches the paths that the layer takes.
	spelled *regexp.Regexp
	// narrower is true if the path has a condition that could not be read, such as a look-ahead.
	narrower bool
}

// unknownPart opens and closes the name of an unknown value in a path as it is written.
const unknownPart = "\x01"

// written spells a path so that two with the same unknown part are alike.
func written(m *eval.Machine, path eval.Value) string {
	return strings.ReplaceAll(m.TextOf(path), eval.Hole, unknownPart+eval.NameOf(path)+unknownPart)
}

func fold(path string) string { return strings.ToLower(strings.TrimRight(path, "/")) }

// addLayer is addLayer(layers, path, dialect, reach, value, site). Reach is "exact", "under" for a
// path and all below it, or "start" for all that start with its text.
func addLayer(m *eval.Machine, a eval.Args) eval.Value {
	l, ok := a.At(0).(*Layers)
	if !ok {
		return nil
	}
	id, reach := len(l.layers), a.Text(3)
	site, _ := a.At(5).(matrix.Location)
	l.layers = append(l.layers, layer{value: a.At(4), given: m.Path(), site: site, written: fold(written(m, a.At(1))), exact: reach == "exact"})
	text := m.TextOf(a.At(1))
	if strings.Contains(text, eval.Hole) {
		l.unsure = append(l.unsure, id)
		return eval.Nil{}
	}
	dialect := urlpath.Dialect(a.Text(2))
	paths, exact := urlpath.FromDialect(text, dialect)
	forms, added := slices.Concat(paths...), &l.layers[id]
	added.narrower = !exact || slices.ContainsFunc(forms, func(form string) bool { return !urlpath.Parse(form).Exact() })
	if slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(form, "{*") }) {
		added.spelled = spell(forms, reach == "start" || dialect == urlpath.Regex && !strings.HasSuffix(text, "$"), reach == "under")
	}
	for _, form := range forms {
		switch form = fold(form); {
		case strings.Contains(form, "{*"):
			// A rest takes at least one segment here, since the path without it is another.
			before, _, _ := strings.Cut(form, "{*")
			form = before + "{first}/**"
		case reach == "under", reach == "start" && (form == "" || strings.HasSuffix(form, "}")):
			form += "/**"
		case reach == "start":
			form += "*/**"
		}
		l.index.Add(id, urlpath.Parse(form))
	}
	return eval.Nil{}
}

// spell matches the paths of some forms, in any case: with open all that start with one, and with under all below one.
// It is nil if the forms make no regular expression.
func spell(forms []string, open, under bool) *regexp.Regexp {
	var each []string
	for _, form := range forms {
		each = append(each, urlpath.Parse(strings.TrimRight(form, "/")).Regex())
	}
	end := "/?$"
	if open {
		end = ""
	} else if under {
		end = "(?:/|$)"
	}
	re, _ := regexp.Compile("(?i)^(?:" + strings.Join(each, "|") + ")" + end)
	return re
}

// For lists the layers that apply to a request for a route, each under its condition.
func (l *Layers) For(m *eval.Machine, route *Route, path string) *eval.List {
	sure := slices.DeleteFunc(l.index.Matching(fold(path)), func(id int) bool {
		return l.layers[id].spelled != nil && !l.layers[id].spelled.MatchString(path)
	})
	ids := slices.Concat(sure, l.unsure)
	if route.Unresolved {
		ids = ids[:0]
		for id := range l.layers {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	list, own := m.NewList(), fold(route.Written)
	known, _, _ := strings.Cut(own, unknownPart)
	for _, id := range slices.Compact(ids) {
		layer := l.layers[id]
		start, _, unsure := strings.Cut(layer.written, unknownPart)
		switch same := unsure && !strings.Contains(own, unknownPart+unknownPart); {
		case slices.Contains(sure, id) && (!route.Unresolved || !layer.exact && strings.HasPrefix(known, layer.written)):
			if layer.narrower && own != layer.written {
				layer.given = m.Logic.And(layer.given, m.FreshAt(eval.Setting, "a condition in a path could not be read, so it is not known which routes this covers", layer.site))
			}
		case own == layer.written, same && !layer.exact && strings.HasPrefix(own, layer.written+"/"):
		case layer.exact, !strings.HasPrefix(known, start) && (!route.Unresolved || !strings.HasPrefix(start, known)):
			continue
		default:
			layer.given = m.Logic.And(layer.given, m.FreshAt(eval.Setting, "a part of a path could not be worked out, so it is not known which routes this covers", layer.site))
		}
		m.Add(list, layer.given, layer.value)
	}
	return list
}
