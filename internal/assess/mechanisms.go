package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const maxExamples = 5

// A Mechanism is one way of guarding endpoints, with every endpoint that it guards.
type Mechanism struct {
	Type        matrix.GuardType
	Pattern     string
	Framework   string
	Description string
	// Underlying is what a meta-annotation expands to.
	Underlying string
	// Behaviors has one entry for each endpoint, however often the mechanism appears on it.
	Behaviors []Behavior
	// Examples are the first few distinct handlers.
	Examples []string
}

// A Behavior is what one mechanism does on one endpoint.
type Behavior struct {
	Endpoint    *matrix.Endpoint
	Requirement access.Requirement
	// OnClass is true if the mechanism is declared only for the whole controller.
	OnClass  bool
	Location matrix.Location
}

// Custom reports whether the application wrote the mechanism itself.
func (m *Mechanism) Custom() bool { return m.Framework == matrix.CustomFramework }

// AtGateway reports whether the mechanism stands in front of the handlers rather than on them.
func (m *Mechanism) AtGateway() bool {
	return m.Type == matrix.TypeFilter || m.Type == matrix.TypeInterceptor || m.Type == matrix.TypeMiddleware
}

// onHandler reports whether the mechanism is declared on a handler or its class.
func (m *Mechanism) onHandler() bool {
	return m.Type == matrix.TypeAnnotation || m.Type == matrix.TypeMetaAnnotation || m.Type == matrix.TypeDecorator
}

// Category is the name under which the specification groups mechanisms of this type.
func (m *Mechanism) Category() string {
	if m.Type == matrix.TypeMiddleware {
		return string(m.Type)
	}
	return string(m.Type) + "s"
}

// guards returns the guards that count for e. They are none unless e is protected.
func guards(e *matrix.Endpoint) []matrix.Guard {
	if !e.Requirement.Level().Protected() {
		return nil
	}
	return e.Guards
}

// Patterns lists the distinct mechanisms that guard e, from the outermost.
func Patterns(e *matrix.Endpoint) []string {
	var patterns []string
	for _, g := range guards(e) {
		if !slices.Contains(patterns, g.Pattern) {
			patterns = append(patterns, g.Pattern)
		}
	}
	return patterns
}

// MainPattern names the strictest mechanism that guards e, and of equals the
// innermost. It is empty if there is none.
func MainPattern(e *matrix.Endpoint) string {
	pattern, strictest := "", -1
	for _, g := range guards(e) {
		if s := strength(g.Requirement.Level()); s >= strictest {
			pattern, strictest = g.Pattern, s
		}
	}
	return pattern
}

func strength(level access.Level) int { return slices.Index(access.Levels(), level) }

func mechanisms(endpoints []matrix.Endpoint) []Mechanism {
	type identity struct {
		kind               matrix.GuardType
		pattern, framework string
	}
	var found []Mechanism
	index := map[identity]int{}
	for i := range endpoints {
		e := &endpoints[i]
		for _, g := range guards(e) {
			id := identity{g.Type, g.Pattern, g.Framework}
			if _, ok := index[id]; !ok {
				index[id] = len(found)
				found = append(found, Mechanism{Type: g.Type, Pattern: g.Pattern, Framework: g.Framework})
			}
			found[index[id]].add(e, g)
		}
	}
	slices.SortFunc(found, func(a, b Mechanism) int {
		return cmp.Or(
			trueLast(a.Custom(), b.Custom()),
			cmp.Compare(len(b.Behaviors), len(a.Behaviors)),
			cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(a.Framework, b.Framework),
			cmp.Compare(a.Type, b.Type),
		)
	})
	return found
}

func (m *Mechanism) add(e *matrix.Endpoint, g matrix.Guard) {
	m.Description = cmp.Or(m.Description, g.Description)
	m.Underlying = cmp.Or(m.Underlying, g.Underlying)
	if n := len(m.Behaviors); n > 0 && m.Behaviors[n-1].Endpoint == e {
		b := &m.Behaviors[n-1]
		b.Requirement = access.All(b.Requirement, g.Requirement)
		b.OnClass = b.OnClass && g.OnClass
		return
	}
	m.Behaviors = append(m.Behaviors, Behavior{e, g.Requirement, g.OnClass, g.Location})
	if len(m.Examples) < maxExamples {
		if name := cmp.Or(e.Handler, HandlerName(e), Key(e)); !slices.Contains(m.Examples, name) {
			m.Examples = append(m.Examples, name)
		}
	}
}

func trueLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Defense sums up the mechanisms in a few words.
type Defense struct {
	Name string
	// Type is "standard", "custom", "standard + custom" or "none".
	Type string
	// Mechanism is the type of the leading mechanism, or "none".
	Mechanism string
	Patterns  []DefensePattern
}

// A DefensePattern is a mechanism in use, directly or through a meta-annotation.
type DefensePattern struct {
	Type        matrix.GuardType
	Pattern     string
	Description string
	// label is the pattern as the defense's name spells it.
	label  string
	custom bool
}

func defense(services []matrix.Service, mechanisms []Mechanism) Defense {
	patterns := defensePatterns(services, mechanisms)
	if len(patterns) == 0 {
		return Defense{Name: "No route-level authorization found", Type: "none", Mechanism: "none"}
	}
	d := Defense{Name: patterns[0].label, Type: "standard + custom", Mechanism: string(patterns[0].Type), Patterns: patterns}
	if patterns[0].custom {
		d.Type = "custom"
	} else if !patterns[len(patterns)-1].custom {
		d.Type = "standard"
	}
	var others []string
	for _, p := range patterns[1:] {
		others = append(others, p.label)
	}
	if len(others) > 0 {
		d.Name += " (+ " + Some(others, 3) + ")"
	}
	return d
}

// defensePatterns lists the standard patterns, then the custom ones. An annotation
// that is used only through meta-annotations is among the standard ones.
func defensePatterns(services []matrix.Service, mechanisms []Mechanism) []DefensePattern {
	names := map[string]string{}
	for _, s := range services {
		for _, f := range s.Frameworks {
			names[f.ID] = f.Name
		}
	}
	listed := map[string]bool{}
	for _, m := range mechanisms {
		listed[m.Pattern] = true
	}
	var standard, custom []DefensePattern
	for _, m := range mechanisms {
		kind := strings.NewReplacer("meta_", "meta-", "custom_", "").Replace(string(m.Type))
		p := DefensePattern{Type: m.Type, Pattern: m.Pattern, Description: m.Description, custom: m.Custom()}
		if !m.Custom() {
			framework := cmp.Or(names[m.Framework], m.Framework)
			p.label = framework + " " + m.Pattern
			p.Description = cmp.Or(p.Description, framework+" "+kind)
			standard = append(standard, p)
			continue
		}
		p.label = m.Pattern + " " + kind
		fallback := "Custom " + kind
		if m.Underlying != "" {
			fallback += " wrapping " + m.Underlying
		}
		p.Description = cmp.Or(p.Description, fallback)
		custom = append(custom, p)
		if wrapped, _, _ := strings.Cut(m.Underlying, "("); m.Type == matrix.TypeMetaAnnotation && wrapped != "" && !listed[wrapped] {
			listed[wrapped] = true
			standard = append(standard, DefensePattern{
				Type: matrix.TypeAnnotation, Pattern: wrapped, Description: "Used through " + m.Pattern, label: wrapped,
			})
		}
	}
	return append(standard, custom...)
}

// Some joins the first few names and counts the rest.
func Some(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
