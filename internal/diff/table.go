package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A request is a method and a route without the names of its parameters.
type request struct{ service, path, method string }

// A table finds the rows of one side that answer a request.
type table struct {
	marks           map[*matrix.Endpoint]assess.Mark
	routes, aliases map[request][]*matrix.Endpoint
}

func pathOf(route string) string { return assess.Target{Path: route}.Shape().Path }

func tableOf(side assess.Corrected, renamed map[string]string) table {
	t := table{side.Marks, map[request][]*matrix.Endpoint{}, map[request][]*matrix.Endpoint{}}
	for i := range side.Endpoints {
		e := &side.Endpoints[i]
		at := request{cmp.Or(renamed[e.Service], e.Service), pathOf(e.Route), e.Method}
		t.routes[at] = append(t.routes[at], e)
		for _, alias := range e.Aliases {
			at.path = pathOf(alias)
			t.aliases[at] = append(t.aliases[at], e)
		}
	}
	return t
}

// answer is nil if no row answers. If several do, a caller needs only the easiest way in.
func (t table) answer(at request) *Verdict {
	anyMethod := request{at.service, at.path, matrix.AnyMethod}
	for _, rows := range [][]*matrix.Endpoint{t.routes[at], t.aliases[at], t.routes[anyMethod], t.aliases[anyMethod]} {
		if len(rows) == 0 {
			continue
		}
		v := &Verdict{Endpoint: rows[0], Requirement: access.Deny(), scanned: access.Deny()}
		for _, e := range rows {
			scanned := e.Requirement
			if mark := t.marks[e]; mark.Applied {
				scanned, v.Overridden, v.override = mark.Scanned, true, idOf(mark.Outcome.Override)
			}
			if !e.Requirement.Implies(v.Requirement) {
				v.Endpoint = e
			}
			v.Requirement, v.scanned = access.Any(v.Requirement, e.Requirement), access.Any(v.scanned, scanned)
		}
		return v
	}
	return nil
}

// An overrideID is equal for one override on both sides.
type overrideID struct {
	target  assess.Target
	service string
}

func idOf(o assess.Override) overrideID { return overrideID{o.Target.Shape(), o.Service} }

// reviewed gives, for each override that names some row, the weakest that the scan found of those rows.
func (t table) reviewed() map[overrideID]access.Requirement {
	rows := map[overrideID][]access.Requirement{}
	for _, mark := range t.marks {
		id := idOf(mark.Outcome.Override)
		rows[id] = append(rows[id], mark.Scanned)
	}
	weakest := map[overrideID]access.Requirement{}
	for id, scanned := range rows {
		weakest[id] = access.Any(scanned...)
	}
	return weakest
}

// union lists the requests for which either side has a route, in a fixed order.
func union(a, b table) []request {
	all := maps.Clone(a.routes)
	maps.Copy(all, b.routes)
	return slices.SortedFunc(maps.Keys(all), func(x, y request) int {
		return cmp.Or(strings.Compare(x.service, y.service), strings.Compare(x.path, y.path), strings.Compare(x.method, y.method))
	})
}

// renamedServices pairs each service that only base has with the new one that took most of its routes.
// A service is named after its folder or module, and two clones may differ in that.
func renamedServices(base, head table) map[string]string {
	was, is := base.services(), head.services()
	type pair struct{ from, to string }
	shared := map[pair]int{}
	for to := range is {
		for at := range base.routes {
			if !was[to] && !is[at.service] && head.answer(request{to, at.path, at.method}) != nil {
				shared[pair{at.service, to}]++
			}
		}
	}
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, p := range slices.SortedFunc(maps.Keys(shared), func(a, b pair) int {
		return cmp.Or(shared[b]-shared[a], strings.Compare(a.from, b.from), strings.Compare(a.to, b.to))
	}) {
		if renamed[p.from] == "" && !taken[p.to] {
			renamed[p.from], taken[p.to] = p.to, true
		}
	}
	return renamed
}

func (t table) services() map[string]bool {
	names := map[string]bool{}
	for at := range t.routes {
		names[at.service] = true
	}
	return names
}
