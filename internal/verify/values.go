package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/identity"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

// A stock is the values of one key of owns or params. Deletes use them up.
type stock struct {
	identity.Values
	spent int
}

// next gives the first value that no delete has taken, or the last one if all have gone.
func (s *stock) next() string { return s.List[min(s.spent, len(s.List)-1)] }

// A binding holds the values that one parameter of one endpoint can take.
type binding struct {
	policy.Param
	// owned has a stock for each identity that owns such a resource, and is nil if none does.
	owned map[int]*stock
	// shared belongs to nobody, and may be nil.
	shared *stock
	// lack says why there is no value at all.
	lack string
}

// A pantry finds values for parameters.
type pantry struct {
	owns   [][]*stock
	params []*stock
	// prefixes holds, for each name, the prefixes of the routes that have such a parameter.
	prefixes map[string]map[string]bool
	used     map[*stock]bool
}

func newPantry(file *identity.File, endpoints []catalog.Endpoint) *pantry {
	stocks := func(all []identity.Values) []*stock {
		var list []*stock
		for _, values := range all {
			list = append(list, &stock{Values: values})
		}
		return list
	}
	p := &pantry{params: stocks(file.Params), prefixes: map[string]map[string]bool{}, used: map[*stock]bool{}}
	for _, id := range file.Identities {
		p.owns = append(p.owns, stocks(id.Owns))
	}
	for _, e := range endpoints {
		for _, param := range e.Params() {
			if p.prefixes[param.Name] == nil {
				p.prefixes[param.Name] = map[string]bool{}
			}
			p.prefixes[param.Name][param.Prefix] = true
		}
	}
	return p
}

// The fits of a key. A prefix adds its length to byName.
const (
	noFit = iota
	byName
)

// fit says how closely a key names the i-th parameter of a route. A prefix names its own
// last parameter or, if it has none, the one in the next segment.
func (s *stock) fit(shape string, params []policy.Param, i int) int {
	if s.Prefix == nil {
		if s.Key == params[i].Name {
			return byName
		}
		return noFit
	}
	prefix := strings.TrimSuffix(s.Prefix.Shape(), "/")
	named := i == len(s.Prefix.Params())-1 || i == 0 && params[0].Segment == strings.Count(prefix, "/")
	if !named || !strings.HasPrefix(shape+"/", prefix+"/") {
		return noFit
	}
	return byName + 1 + len(prefix)
}

func (p *pantry) bind(e *catalog.Endpoint) []binding {
	shape, params := e.Shape(), e.Params()
	bindings := make([]binding, len(params))
	for i, param := range params {
		// One name for several kinds of resource is a guess, and a wrong guess must not change anything.
		// A segment with several parameters has only names to tell them apart.
		risky := remote.Writes(e.Method) && len(p.prefixes[param.Name]) > 1 && strings.Count(param.Prefix[strings.LastIndexByte(param.Prefix, '/'):], "{}") < 2
		refused := false
		best := func(stocks []*stock) (chosen *stock, closest int) {
			for _, s := range stocks {
				switch fit := s.fit(shape, params, i); {
				case fit == byName && risky:
					refused, p.used[s] = true, true
				case fit > closest:
					chosen, closest, p.used[s] = s, fit, true
				case fit > noFit:
					p.used[s] = true
				}
			}
			return chosen, closest
		}
		b := binding{Param: param}
		var closest int
		b.shared, closest = best(p.params)
		for owner, stocks := range p.owns {
			s, fit := best(stocks)
			if fit > closest || fit == closest && s != nil && b.owned == nil {
				b.owned, closest = map[int]*stock{}, fit
			}
			if s != nil && fit == closest {
				b.owned[owner] = s
			}
		}
		switch {
		case b.shared != nil || b.owned != nil:
		case e.Values != nil && e.Values[i] != "" && (e.Recorded || !remote.Writes(e.Method)):
			b.shared = &stock{Values: identity.Values{List: e.Values[i : i+1]}}
		case refused:
			b.lack = fmt.Sprintf("{%s} is a name that several routes share, so a write needs its value under %q", param.Name, keyFor(e, param))
		case param.Name == "*":
			b.shared = &stock{Values: identity.Values{List: []string{""}}}
		default:
			b.lack = fmt.Sprintf("{%s} has no value; give %q one under params or owns", param.Name, keyFor(e, param))
		}
		bindings[i] = b
	}
	return bindings
}

func keyFor(e *catalog.Endpoint, param policy.Param) string {
	return strings.Join(strings.Split(e.Route, "/")[:param.Segment+2], "/")
}

// unused lists the keys that fit no endpoint.
func (p *pantry) unused() []string {
	var keys []string
	for _, s := range slices.Concat(append(p.owns, p.params)...) {
		if !p.used[s] && !slices.Contains(keys, s.Key) {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

// A choice is a stock for each parameter of an endpoint.
type choice struct {
	ownership Ownership
	stocks    []*stock
	// lack says why the choice cannot be made.
	lack string
}

// choices lists what an identity asks for: its own resource and another's. If a route has
// several owned parameters, it also asks for another's resource under a parent of its own.
// Others lists the other identities, the most alike first.
func choices(bindings []binding, caller int, others []int) []choice {
	last := -1
	for i, b := range bindings {
		if b.lack != "" {
			return []choice{{lack: b.lack}}
		}
		if b.owned != nil {
			last = i
		}
	}
	// pick takes every owned parameter from one identity, and is nil if that one lacks any.
	pick := func(owner int) []*stock {
		stocks := make([]*stock, len(bindings))
		for i, b := range bindings {
			if stocks[i] = b.shared; b.owned != nil && owner >= 0 {
				stocks[i] = b.owned[owner]
			}
			if stocks[i] == nil {
				return nil
			}
		}
		return stocks
	}
	if last < 0 {
		return []choice{{stocks: pick(-1)}}
	}
	var all []choice
	own := pick(caller)
	if own != nil {
		all = append(all, choice{ownership: Own, stocks: own})
	}
	for _, owner := range append(slices.Clip(others), -1) {
		theirs := pick(owner)
		if theirs == nil || !slices.ContainsFunc(indexes(len(bindings)), func(i int) bool { return bindings[i].foreign(caller, theirs[i].List[0]) }) {
			continue
		}
		all = append(all, choice{ownership: Other, stocks: theirs})
		if own != nil && bindings[last].foreign(caller, theirs[last].List[0]) && !slices.Equal(firsts(own[:last]), firsts(theirs[:last])) {
			all = append(all, choice{ownership: Other, stocks: slices.Concat(own[:last], theirs[last:])})
		}
		return all
	}
	return append(all, choice{ownership: Other, lack: fmt.Sprintf("no other identity owns a {%s} that this one does not", bindings[last].Name)})
}

// firsts gives the first value of each stock.
func firsts(stocks []*stock) []string {
	values := make([]string, len(stocks))
	for i, s := range stocks {
		values[i] = s.List[0]
	}
	return values
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// foreign reports whether a value of an owned parameter is not the caller's.
func (b binding) foreign(caller int, value string) bool {
	return b.owned != nil && (b.owned[caller] == nil || !slices.Contains(b.owned[caller].List, value))
}
