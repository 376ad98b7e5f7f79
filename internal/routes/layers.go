package routes

import (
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
	l.layers = append(l.layers, layer{a.At(4), m.Path(), site, fold(written(m, a.At(1))), reach == "exact"})
	text := m.TextOf(a.At(1))
	if strings.Contains(text, eval.Hole) {
		l.unsure = append(l.unsure, id)
		return eval.Nil{}
	}
	paths, _ := urlpath.FromDialect(text, urlpath.Dialect(a.Text(2)))
	for _, form := range slices.Concat(paths...) {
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

// For lists the layers that apply to a request for a route, each under its condition.
func (l *Layers) For(m *eval.Machine, route *Route, path string) *eval.List {
	sure := l.index.Matching(fold(path))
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
