package kotlin

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

type modifiers struct {
	flags       ir.Flags
	annotations []*ir.Annotation
	words       []string
}

// opens reports whether what the modifiers stand before may be extended or overridden.
func (m modifiers) opens() bool {
	return slices.ContainsFunc(m.words, func(word string) bool { return opening[word] })
}

var (
	modifierWords = set(`public private protected internal abstract final open override lateinit const enum sealed annotation data inner value
		tailrec operator inline infix external suspend vararg noinline crossinline expect actual companion`)
	modifierFlags = map[string]ir.Flags{
		"private": ir.Private, "abstract": ir.Abstract, "sealed": ir.Abstract, "const": ir.Static, "enum": ir.Enum,
		"annotation": ir.AnnotationType | ir.Interface | ir.Abstract,
	}
	opening       = set("open abstract override")
	afterModifier = set("class interface object fun val var typealias @")
)

func (p *parser) modifiers() (m modifiers) {
	for {
		switch t, after := p.peek(0), p.peek(1); {
		case t.is("@"):
			m.annotations = append(m.annotations, p.annotations()...)
		case t.is("fun") && after.is("interface"):
			p.i++
		case t.is("context") && after.is("(") && (afterModifier[p.peek(after.partner-p.i+1).text] || modifierWords[p.peek(after.partner-p.i+1).text]) && p.function == nil:
			p.i = after.partner + 1
		case t.kind == word && modifierWords[t.text] && p.mayBeModified(after):
			m.flags, m.words = m.flags|modifierFlags[t.text], append(m.words, p.next().text)
		default:
			if m.flags&ir.Private == 0 {
				m.flags |= ir.Public
			}
			return m
		}
	}
}

// mayBeModified tells whether a token shows the word before it to be a modifier. Among statements, such a word may be a variable.
func (p *parser) mayBeModified(t token) bool {
	if p.function == nil || p.inBrackets {
		return t.isName() || afterModifier[t.text]
	}
	return !t.first && (afterModifier[t.text] || modifierWords[t.text])
}

func (p *parser) annotations() (all []*ir.Annotation) {
	for p.accept("@") {
		if p.peek(1).is(":") && p.peek(1).joined {
			p.i += 2 // The part of a property that it is meant for.
		}
		if !p.accept("[") {
			all = append(all, p.annotation())
			continue
		}
		for !p.accept("]") {
			all = append(all, p.annotation())
		}
	}
	return all
}

// annotation gives the arguments that have no names as "value", and also in the List of that.
func (p *parser) annotation() *ir.Annotation {
	start := p.i
	a := &ir.Annotation{Line: p.peek(0).line, Name: p.namedType().Text}
	p.outline.Annotations = append(p.outline.Annotations, simple(a.Name))
	var unnamed []*ir.Node
	if p.at("(") && !p.peek(0).first {
		for _, argument := range p.arguments() {
			if argument.Op == ir.Keyword {
				a.Args = append(a.Args, argument)
			} else {
				unnamed = append(unnamed, argument)
			}
		}
	}
	if len(unnamed) > 0 {
		value := &ir.Node{Op: ir.Keyword, Line: a.Line, Text: "value", A: unnamed[0], List: unnamed}
		if len(unnamed) > 1 || unnamed[0].Op == ir.Spread {
			value.A = &ir.Node{Op: ir.Sequence, Line: a.Line, List: unnamed}
		}
		a.Args = append(a.Args, value)
	}
	source := []string{"@"}
	for i, t := range p.tokens[start:p.i] {
		if i > 0 && !t.joined {
			source = append(source, " ")
		}
		source = append(source, t.text)
	}
	a.Source = strings.Join(strings.Fields(strings.Join(source, "")), " ")
	return a
}
