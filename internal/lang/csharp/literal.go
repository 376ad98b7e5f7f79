package csharp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func number(at syntax.Node, n int) *ir.Node { return at.IR(ir.Num, strconv.Itoa(n)) }

// literal lowers a number or a text, or returns nil.
func (l *lowerer) literal(n syntax.Node) *ir.Node {
	switch text := n.Text(); n.Kind() {
	case "integer_literal":
		digits := strings.TrimRight(text, "uUlL")
		if value, err := strconv.ParseInt(digits, 0, 64); err == nil && strings.ContainsAny(digits, "xXbB") {
			digits = strconv.FormatInt(value, 10)
		}
		return n.IR(ir.Num, digits)
	case "real_literal":
		return n.IR(ir.Num, strings.TrimRight(text, "fFdDmM"))
	case "string_literal", "character_literal":
		text = strings.TrimSuffix(text, "u8")
		return n.IR(ir.Str, syntax.Unescape(text[1:max(1, len(text)-1)]))
	case "verbatim_string_literal":
		return n.IR(ir.Str, strings.ReplaceAll(text[2:max(2, len(text)-1)], `""`, `"`))
	case "raw_string_literal":
		return n.IR(ir.Str, unindent(n.Child("raw_string_content").Text()))
	}
	return nil
}

// unindent takes the first and last lines off a raw string that has several, and the last one's margin off the others.
func unindent(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) < 3 {
		return text
	}
	margin := lines[len(lines)-1]
	lines = lines[1 : len(lines)-1]
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

var doubled = strings.NewReplacer("{{", "{", "}}", "}", `""`, `"`)

func (l *lowerer) interpolated(n syntax.Node) *ir.Node {
	template := n.IRList(ir.Template)
	for _, part := range n.Named() {
		switch part.Kind() {
		case "string_content":
			template.List = append(template.List, part.IR(ir.Str, doubled.Replace(part.Text())))
		case "escape_sequence":
			template.List = append(template.List, part.IR(ir.Str, syntax.Unescape(part.Text())))
		case "interpolation":
			template.List = append(template.List, l.expr(operand(part, "interpolation_brace")))
		}
	}
	return template
}

// zero is the default value of a type. That of an identifier is the empty text.
func zero(at syntax.Node, typ *ir.Node) *ir.Node {
	if typ != nil && !nullable(typ) {
		switch typ.Text {
		case "bool":
			return at.IR(ir.Bool, "false")
		case "int", "long", "short", "uint", "double", "decimal":
			return number(at, 0)
		case "Guid":
			return at.IR(ir.Str, "")
		}
	}
	return at.IR(ir.Nil, "")
}

// creation lowers "new", whose type may be left to the place where it stands.
func (l *lowerer) creation(typ *ir.Node, n syntax.Node) *ir.Node {
	if written := n.Field("type"); written.Exists() {
		typ = typeOf(written)
	}
	arguments := l.arguments(n.Child("argument_list"))
	var made *ir.Node
	switch {
	case typ == nil || typ.Text == "var":
		made = unknownOf(n, arguments...)
	case l.typeValue(typ).Op == ir.Name:
		made = n.IR(ir.Call, "", l.typeValue(typ))
	default:
		made = n.IR(ir.New, "", typ)
		made.List = arguments
	}
	initialiser := n.Child("initializer_expression")
	if !initialiser.Exists() {
		return made
	}
	return l.holding(n, made, func(object *ir.Node) *ir.Node {
		return sequence(n, append(l.fill(object, elementOf(typ), initialiser), object)...)
	})
}

func elementOf(collection *ir.Node) *ir.Node {
	if collection == nil || len(collection.List) == 0 {
		return nil
	}
	return collection.List[len(collection.List)-1]
}

// fill lowers an initialiser as the stores and calls that it stands for.
func (l *lowerer) fill(object, element *ir.Node, initialiser syntax.Node) (steps []*ir.Node) {
	for _, part := range values(initialiser) {
		if part.Kind() != "assignment_expression" {
			add := part.IR(ir.Call, "", part.IR(ir.Attr, "Add", object))
			if part.Kind() == "initializer_expression" {
				add.List = mapValues(part, l.expr)
			} else {
				add.List = []*ir.Node{l.as(element, part)}
			}
			steps = append(steps, add)
			continue
		}
		left, right := part.Field("left"), part.Field("right")
		target, typ := left.IR(ir.Attr, nameOf(left), object), (*ir.Node)(nil)
		if left.Kind() == "element_binding_expression" {
			target, typ = left.IR(ir.Index, "", object, l.expr(last(left.First()))), element
		}
		if right.Kind() == "initializer_expression" {
			steps = append(steps, l.fill(target, nil, right)...)
		} else {
			steps = append(steps, part.IR(ir.Assign, "", target, l.as(typ, right)))
		}
	}
	return steps
}

func (l *lowerer) array(typ *ir.Node, n syntax.Node) *ir.Node {
	if written := n.Field("type"); written.Exists() {
		typ = typeOf(written)
	}
	if n.Kind() != "initializer_expression" {
		if n = n.Child("initializer_expression"); !n.Exists() {
			return &ir.Node{Op: ir.Opaque, Line: typ.Line}
		}
	}
	if typ != nil && len(typ.List) == 2 && len(n.Named()) == 0 {
		return n.IRList(ir.Mapping)
	}
	return n.IRList(ir.Sequence, mapValues(n, func(part syntax.Node) *ir.Node {
		if part.Kind() == "range_expression" {
			return part.IR(ir.Spread, "", l.expr(last(part)))
		}
		return l.as(elementOf(typ), part)
	})...)
}

// anonymous lowers an object with no class to a map.
func (l *lowerer) anonymous(n syntax.Node) *ir.Node {
	entries, key := n.IRList(ir.Mapping), ""
	parts := n.Named()
	for part := range n.All() {
		switch {
		case part.Kind() == "=":
			key = entries.List[len(entries.List)-1].A.Text
			entries.List = entries.List[:len(entries.List)-1]
		case len(parts) > 0 && part == parts[0]:
			value := l.expr(part)
			if key == "" {
				key = value.Text
			}
			entries.List, key, parts = append(entries.List, part.IR(ir.Pair, "", part.IR(ir.Str, key), value)), "", parts[1:]
		}
	}
	return entries
}

// values lists the elements of an initialiser. Unlike any other, "this" is not a named node.
func values(n syntax.Node) []syntax.Node {
	return slices.DeleteFunc(slices.Collect(n.All()), func(part syntax.Node) bool { return !part.IsNamed() && part.Kind() != "this" })
}

func mapValues(n syntax.Node, lower func(syntax.Node) *ir.Node) (lowered []*ir.Node) {
	for _, part := range values(n) {
		lowered = append(lowered, lower(part))
	}
	return lowered
}
