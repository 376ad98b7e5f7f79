package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// A Query is within the subset. It holds nothing of the text that it was read from but the values.
type Query struct {
	source kind
	steps  []step
	// ending is "l", "size", "nonEmpty" or "isEmpty".
	ending string
}

// A step is one checked link of a traversal.
type step struct {
	op op
	// name is the step as Joern spells it, and property the one that it reads.
	name, property string
	edge           edge
	values         []string
	matches        func(string) bool
	// keep says whether a filter keeps the nodes that pass or those that fail.
	keep  bool
	count int
	inner [][]step
}

type op uint8

const (
	opFollow op = iota
	opRead
	opMatch
	opExternal
	opTest
	opDedup
	opTake
)

// valueKind stands for the values of a property, which have no steps of their own.
const valueKind kind = "value"

func check(root *chain) (*Query, error) {
	if root.Root != "cpg" {
		return nil, fault(root.Pos, "a query starts with cpg, not %s", root.Root)
	}
	var sources []string
	for _, k := range kinds {
		sources = append(sources, string(k))
	}
	if len(root.Links) == 0 {
		return nil, fault(root.Pos, "cpg must be followed by one of %s", strings.Join(sources, ", "))
	}
	first, links := root.Links[0], root.Links[1:]
	q := &Query{source: kind(first.Name), ending: "l"}
	if !slices.Contains(kinds, q.source) {
		return nil, unknownStep(first, "cpg", sources)
	}
	if len(first.Args) > 0 {
		links = append([]*link{{Pos: first.Pos, Name: classOf(q.source).texts[0], Args: first.Args}}, links...)
	}
	// A list may still be counted, as in l.size.
	for counted := true; counted && len(links) > 0; links = links[:len(links)-1] {
		last := links[len(links)-1]
		lists := last.Name == "l" || last.Name == "toList" || last.Name == "toJson"
		if !slices.Contains(endings, last.Name) || q.ending != "l" && (!lists || last.Name == "toJson") {
			break
		} else if len(last.Args) > 0 {
			return nil, fault(last.Pos, "%s takes no arguments", last.Name)
		} else if counted = !lists; counted {
			q.ending = last.Name
		}
	}
	var err error
	if q.steps, err = checkSteps(q.source, links); err != nil {
		return nil, err
	}
	return q, nil
}

func checkSteps(on kind, links []*link) (steps []step, err error) {
	for _, l := range links {
		s, err := checkStep(on, l)
		if err != nil {
			return nil, err
		}
		switch steps = append(steps, s); s.op {
		case opFollow:
			on = s.edge.to
		case opRead:
			on = valueKind
		}
	}
	return steps, nil
}

func checkStep(on kind, l *link) (step, error) {
	s, c := step{name: l.Name, property: l.Name, keep: true}, classOf(on)
	property := strings.TrimSuffix(strings.TrimSuffix(l.Name, "Exact"), "Not")
	var followed bool
	switch s.edge, followed = c.edges[l.Name]; {
	case slices.Contains(endings, l.Name):
		return s, fault(l.Pos, "%s can only end the whole query", l.Name)
	case l.Name == "take":
		return checkTake(l)
	case l.Name == "dedup":
		s.op = opDedup
	case on == valueKind:
		return s, unknownStep(l, "a property's value", slices.Concat(shapers, endings))
	case slices.Contains(tests, l.Name):
		return checkTest(on, l)
	case followed:
		s.op = opFollow
	case slices.Contains(c.texts, property) && !strings.HasSuffix(l.Name, "NotExact") && (len(l.Args) > 0 || property != l.Name):
		return checkMatch(l, property)
	case !slices.Contains(on.steps(), l.Name):
		return s, unknownStep(l, string(on), slices.Concat(on.steps(), tests, shapers, endings))
	case l.Name == "internal" || l.Name == "external":
		s.op, s.keep = opExternal, l.Name == "external"
	case l.Name == externalProperty && len(l.Args) == 1 && l.Args[0].Truth != nil:
		return step{op: opExternal, keep: *l.Args[0].Truth == "true"}, nil
	case l.Name == externalProperty && len(l.Args) > 0:
		return s, fault(l.Args[0].Pos, "%s takes true or false", l.Name)
	default:
		s.op = opRead
	}
	if len(l.Args) > 0 {
		return s, fault(l.Args[0].Pos, "%s takes no arguments", l.Name)
	}
	return s, nil
}

func unknownStep(l *link, after string, known []string) error {
	if nearest := spelling.Nearest(l.Name, known); nearest != "" {
		return fault(l.Pos, "%s has no step %s; did you mean %s?", after, l.Name, nearest)
	}
	return fault(l.Pos, "%s has no step %s in the subset; it has %s", after, l.Name, strings.Join(known, ", "))
}

func checkTake(l *link) (step, error) {
	if len(l.Args) == 1 && l.Args[0].Number != nil {
		if count, err := strconv.ParseInt(*l.Args[0].Number, 10, 32); err == nil {
			return step{op: opTake, count: int(count)}, nil
		}
	}
	return step{}, fault(l.Pos, "take needs one whole number, as in take(20)")
}

func checkMatch(l *link, property string) (step, error) {
	s := step{op: opMatch, name: l.Name, property: property, keep: !strings.HasSuffix(l.Name, "Not")}
	if len(l.Args) == 0 {
		return s, fault(l.Pos, `%s needs a string, as in %s("text")`, l.Name, l.Name)
	}
	var alternatives []func(string) bool
	for _, a := range l.Args {
		if a.Text == nil {
			return s, fault(a.Pos, "%s takes only strings in double quotes", l.Name)
		}
		value, err := unquote(*a.Text)
		matches := func(text string) bool { return text == value }
		if err == nil && !strings.HasSuffix(l.Name, "Exact") {
			matches, err = wholeMatcher(value)
		}
		if err != nil {
			return s, fault(a.Pos, "%v", err)
		}
		s.values, alternatives = append(s.values, value), append(alternatives, matches)
	}
	s.matches = func(text string) bool {
		return slices.ContainsFunc(alternatives, func(matches func(string) bool) bool { return matches(text) })
	}
	return s, nil
}

func checkTest(on kind, l *link) (step, error) {
	s := step{op: opTest, name: l.Name, keep: l.Name != "whereNot"}
	if len(l.Args) == 0 || len(l.Args) > 1 && strings.HasPrefix(l.Name, "where") {
		return s, fault(l.Pos, `%s needs one traversal, as in %s(_.name("text"))`, l.Name, l.Name)
	}
	for _, a := range l.Args {
		if a.Chain == nil || a.Chain.Root != "_" || len(a.Chain.Links) == 0 {
			return s, fault(a.Pos, `%s takes a traversal that starts with _, as in %s(_.name("text"))`, l.Name, l.Name)
		}
		inner, err := checkSteps(on, a.Chain.Links)
		if err != nil {
			return s, err
		}
		// Every node has a value for a flag, so only as a filter does it test anything.
		if last := &inner[len(inner)-1]; last.op == opRead && last.property == externalProperty {
			*last = step{op: opExternal, keep: true}
		}
		s.inner = append(s.inner, inner)
	}
	return s, nil
}

// String writes the query in one form for all its spellings, which parses to the same query.
func (q *Query) String() string { return q.spell(false) + "." + q.ending }

func (q *Query) spell(forJoern bool) string {
	return "cpg." + string(q.source) + spell(q.steps, forJoern)
}

func spell(steps []step, forJoern bool) string {
	var b strings.Builder
	for _, s := range steps {
		name, args := s.name, []string(nil)
		switch s.op {
		case opFollow:
			if forJoern && s.edge.joern != "" {
				name = s.edge.joern
			}
		case opMatch:
			for _, value := range s.values {
				args = append(args, quote(value))
			}
			if forJoern && s.property == basesProperty {
				name, args = basesFilter(s, args)
			}
		case opExternal:
			name, args = externalProperty, []string{strconv.FormatBool(s.keep)}
		case opTake:
			name, args = "take", []string{strconv.Itoa(s.count)}
		case opTest:
			for _, inner := range s.inner {
				args = append(args, "_"+spell(inner, forJoern))
			}
		}
		if b.WriteString("." + name); args != nil {
			b.WriteString("(" + strings.Join(args, ", ") + ")")
		}
	}
	return b.String()
}
