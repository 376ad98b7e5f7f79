package assess

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// A RoleReview says how the roles and permissions relate, and which the endpoints could do without.
type RoleReview struct {
	// Hierarchy is what the configuration declares.
	Hierarchy []matrix.Inheritance
	// Implied is the rest of what the matrix shows: a role that opens all that another does, and more.
	// Its links have no location, and one that follows from two others is left out.
	Implied []matrix.Inheritance
	// Similar holds sets of names that look like one.
	Similar [][]string
	// Redundant holds sets of names that no endpoint tells apart.
	Redundant [][]string
	// Unused are declared, but no endpoint asks for them.
	Unused []matrix.Declaration
}

func reviewRoles(result *matrix.Result, roles Roles) RoleReview {
	review := RoleReview{Similar: slices.Concat(similar(roles.Used, true), similar(roles.Permissions, false)), Unused: unused(result.Services, roles)}
	review.Hierarchy = result.Hierarchy()
	review.Implied = slices.DeleteFunc(implied(result.Endpoints), func(link matrix.Inheritance) bool { return slices.ContainsFunc(review.Hierarchy, link.Same) })
	// Where a hierarchy makes two names alike, the higher has not been asked for in so many words.
	review.Redundant = slices.DeleteFunc(redundant(result.Endpoints), func(twins []string) bool {
		return slices.ContainsFunc(review.Hierarchy, func(link matrix.Inheritance) bool {
			return slices.Contains(twins, link.Role) && slices.Contains(twins, link.Includes)
		})
	})
	return review
}

func implied(endpoints []matrix.Endpoint) []matrix.Inheritance {
	above := standIns(endpoints, access.Requirement.Includes)
	higher := func(a, b grant) bool {
		return !a.permission && !b.permission && slices.Contains(above[b], a) && !slices.Contains(above[a], b)
	}
	var links []matrix.Inheritance
	for _, g := range slices.SortedFunc(maps.Keys(above), grant.compare) {
		for _, other := range above[g] {
			if higher(other, g) && !slices.ContainsFunc(above[g], func(between grant) bool { return higher(other, between) && higher(between, g) }) {
				links = append(links, matrix.Inheritance{Role: other.name, Includes: g.name})
			}
		}
	}
	return links
}

func redundant(endpoints []matrix.Endpoint) [][]string {
	alike := standIns(endpoints, func(r, a, b access.Requirement) bool {
		return r.Includes(a, b) && r.Includes(b, a) || together(r, a, b)
	})
	var sets [][]string
	for _, g := range slices.SortedFunc(maps.Keys(alike), grant.compare) {
		twins := []string{g.name}
		for _, other := range alike[g] {
			if other.permission == g.permission && slices.Contains(alike[other], g) {
				twins = append(twins, other.name)
			}
		}
		if len(twins) > 1 && slices.IsSorted(twins) {
			sets = append(sets, twins)
		}
	}
	return sets
}

// A grant is a role or a permission.
type grant struct {
	name       string
	permission bool
}

func (g grant) compare(other grant) int {
	if order := strings.Compare(g.name, other.name); order != 0 {
		return order
	}
	return trueLast(g.permission, other.permission)
}

func (g grant) requirement() access.Requirement {
	if g.permission {
		return access.Permission(g.name)
	}
	return access.Role(g.name)
}

func grantsOf(r access.Requirement) []grant {
	var grants []grant
	for _, name := range r.Roles() {
		grants = append(grants, grant{name, false})
	}
	for _, name := range r.Permissions() {
		grants = append(grants, grant{name, true})
	}
	slices.SortFunc(grants, grant.compare)
	return grants
}

// standIns gives, for each grant, the others that pass a test in every requirement that names it.
func standIns(endpoints []matrix.Endpoint, test func(r, other, own access.Requirement) bool) map[grant][]grant {
	above, seen := map[grant][]grant{}, map[string]bool{}
	for i := range endpoints {
		r := endpoints[i].Requirement
		text := r.String()
		if seen[text] || !r.Level().Protected() {
			continue
		}
		seen[text] = true
		grants := grantsOf(r)
		for _, g := range grants {
			candidates, met := above[g]
			if !met {
				candidates = slices.Clone(grants)
			}
			above[g] = slices.DeleteFunc(candidates, func(other grant) bool {
				return other == g || !slices.Contains(grants, other) || !test(r, other.requirement(), g.requirement())
			})
		}
	}
	return above
}

// together reports whether neither of two grants is of any use in r without the other.
func together(r, a, b access.Requirement) bool {
	both := r.Replace(func(leaf access.Requirement) access.Requirement {
		if leaf.Equal(a) || leaf.Equal(b) {
			return access.All(a, b)
		}
		return leaf
	})
	return r.Implies(both)
}

func unused(services []matrix.Service, roles Roles) []matrix.Declaration {
	var found []matrix.Declaration
	// A list that services share is in use if any of them asks for it.
	skip := map[string]bool{}
	for _, s := range services {
		for _, d := range s.Declared {
			skip[d.Name] = skip[d.Name] || d.Used
		}
	}
	named := func(name string) bool {
		return slices.Contains(roles.Used, name) || slices.Contains(roles.Permissions, name) ||
			slices.ContainsFunc(found, func(d matrix.Declaration) bool {
				return d.Name == name || strings.HasSuffix(d.Name, "."+name) || strings.HasSuffix(d.Name, "."+frameworks.Words().RolePrefix+name)
			})
	}
	for _, s := range services {
		for _, d := range s.Declared {
			if !skip[d.Name] {
				skip[d.Name], found = true, append(found, d)
			}
		}
		for _, link := range s.Hierarchy {
			for _, name := range []string{link.Role, link.Includes} {
				if !named(name) {
					found = append(found, matrix.Declaration{Name: name, Location: link.Location})
				}
			}
		}
	}
	return found
}

var (
	wordOfName = lazyregexp.New(`\p{Lu}+\p{Ll}*|\p{L}+|\pN+|\*`)
	longForms  = strings.NewReplacer("administrator", "admin", "moderator", "mod", "manager", "mgr", "developer", "dev")
)

// wordsOf is spelling.Words, except that a number or a wildcard is a word of its own.
func wordsOf(name string) (words []string) {
	for _, run := range wordOfName().FindAllString(name, -1) {
		if run == "*" {
			words = append(words, run)
		} else {
			words = append(words, spelling.Words(run)...)
		}
	}
	return words
}

// similar groups the names that differ only in case, punctuation, a prefix, a plural, an abbreviation or the order of two
// words. Roles may also be a letter apart; permissions are too many and too alike for that.
func similar(names []string, slips bool) [][]string {
	const shortestWithSlip = 5
	var sets [][]string
	index := map[string]int{}
	for _, name := range names {
		var stems []string
		for i, word := range wordsOf(name) {
			if i > 0 || word != "role" && word != "is" {
				stems = append(stems, strings.TrimSuffix(longForms.Replace(word), "s"))
			}
		}
		key, letters := strings.Join(stems, ""), strings.ToLower(name)
		at, ok := index[key]
		if !ok && len(stems) == 2 {
			at, ok = index[stems[1]+stems[0]]
		}
		if !ok && slips && len(letters) >= shortestWithSlip && !strings.ContainsAny(letters, "0123456789") {
			at = slices.IndexFunc(sets, func(set []string) bool { return spelling.Slip(letters, strings.ToLower(set[0])) })
			ok = at >= 0
		}
		if !ok {
			at, sets = len(sets), append(sets, nil)
		}
		index[key], sets[at] = at, append(sets[at], name)
	}
	return slices.DeleteFunc(sets, func(set []string) bool { return len(set) < 2 })
}
