package findings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// A family is endpoints that one would expect to be guarded alike.
type family struct {
	kinship
	rows []*row
	// reads and writes count the rows by tier, less those that have a reason to ask for little.
	reads, writes [tiers]int
	// models holds, for each tier and method, the first row. Under "" it has the first of any method.
	models [tiers]map[string]*row
}

// A kinship is what the members of a family share.
type kinship struct {
	bond bond
	key  string
}

// A bond is a kind of kinship. The closest come first.
type bond uint8

const (
	samePath bond = iota
	sameController
	sameModel
	samePrefix
	sameRouter
	sameService
)

// maxDepth bounds the prefixes of one route that make families.
const maxDepth = 6

// kinships lists the families that a row is in, the closest first.
func (r *row) kinships() []kinship {
	kin := []kinship{{samePath, strings.Join(r.segments, "/")}}
	if r.controller != "" {
		kin = append(kin, kinship{sameController, r.controller})
	}
	if model := modelOf(r.Controller); model != "" {
		kin = append(kin, kinship{sameModel, path.Dir(r.Location.File) + " " + model})
	}
	// A prefix counts once it names something.
	for n := min(len(r.segments), r.mounts+maxDepth); n > r.mounts; n-- {
		kin = append(kin, kinship{samePrefix, strings.Join(r.segments[:n], "/")})
	}
	if r.Registered.File != "" && r.Registered.File != r.Location.File {
		kin = append(kin, kinship{sameRouter, r.Registered.File})
	}
	return append(kin, kinship{bond: sameService})
}

var (
	modelVerbs = phrases(`create add new edit update delete destroy remove detail list show index retrieve store get fetch`)
	classNouns = phrases(`view set controller resource handler action api endpoint`)
)

// modelOf finds the noun in the name of a class that does one thing to it, such as BookCreateView.
func modelOf(class string) string {
	words := spelling.Words(class)
	if strings.Contains(class, ".") || !modelVerbs.in(words) {
		return ""
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return modelVerbs[word] || classNouns[word] }), " ")
}

// label names a family from one of its rows, to follow "endpoints".
func (k kinship) label(r *row) string {
	switch k.bond {
	case samePath:
		return "on its path"
	case sameController:
		return "in " + r.Controller
	case sameModel:
		return "for " + modelOf(r.Controller)
	case sameRouter:
		return "registered in " + k.key
	case samePrefix:
		return "under " + r.prefix(strings.Count(k.key, "/")+1)
	}
	return "in the application"
}

// prefix is the first segments of the route, as the route spells them.
func (r *row) prefix(segments int) string {
	return "/" + strings.Join(strings.FieldsFunc(r.Route, func(c rune) bool { return c == '/' })[:segments], "/")
}

// familiesOf returns a row's families, the closest first.
func (s *service) familiesOf(r *row) []*family {
	if s.families == nil {
		s.families = map[*row][]*family{}
		all := map[kinship]*family{}
		for _, member := range s.own {
			for _, k := range member.kinships() {
				if all[k] == nil {
					all[k] = &family{kinship: k}
				}
				all[k].add(member)
				s.families[member] = append(s.families[member], all[k])
			}
		}
	}
	return s.families[r]
}

func (f *family) add(r *row) {
	if f.rows = append(f.rows, r); r.content() {
		return
	}
	if r.changes {
		f.writes[r.tier]++
	} else {
		f.reads[r.tier]++
	}
	if f.models[r.tier] == nil {
		f.models[r.tier] = map[string]*row{}
	}
	for _, key := range []string{r.Method, kindOf(r), ""} {
		if f.models[r.tier][key] == nil {
			f.models[r.tier][key] = r
		}
	}
}

func kindOf(r *row) string {
	if r.changes {
		return "write"
	}
	return "read"
}

// above counts the rows that are in a higher tier than t.
func above(counts [tiers]int, t tier) (n int) {
	for _, count := range counts[t+1:] {
		n += count
	}
	return n
}

// model picks a row of the family's commonest tier above r's, as much like r as there is. It is nil if none is above.
func (f *family) model(r *row) *row {
	var models map[string]*row
	most := 0
	for t := r.tier + 1; t < tiers; t++ {
		if n := f.reads[t] + f.writes[t]; n > most {
			models, most = f.models[t], n
		}
	}
	return cmp.Or(models[r.Method], models[kindOf(r)], models[""])
}

// nearestModel is the model of the closest family that has one.
func (s *service) nearestModel(r *row) *row {
	for _, f := range s.familiesOf(r) {
		if model := f.model(r); model != nil {
			return model
		}
	}
	return nil
}

// majority turns counts for and against a habit into the strength of the evidence that to break it is a mistake.
// Few cases are weak evidence, and many exceptions are a practice of their own, however many more keep the habit.
func majority(with, against int) float64 {
	const doubt, practice = 1.25, 12.0
	excess := float64(against) / practice
	return float64(with) / (float64(with+against) + doubt) / (1 + excess*excess)
}
