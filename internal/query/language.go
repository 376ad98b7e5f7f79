package query

import (
	"maps"
	"slices"
	"strings"
)

// A kind is a sort of node, named as the step from cpg that lists them all.
type kind string

const (
	annotationKind kind = "annotation"
	callKind       kind = "call"
	fileKind       kind = "file"
	literalKind    kind = "literal"
	memberKind     kind = "member"
	methodKind     kind = "method"
	parameterKind  kind = "parameter"
	typeKind       kind = "typeDecl"
)

// A class lists what a kind of node offers.
type class struct {
	// texts are the properties that hold text. An argument of the step from cpg matches the first.
	texts []string
	edges map[string]edge
}

// An edge leads from a node to others.
type edge struct {
	to     kind
	follow func(*node) []*node
	// joern is what a Joern server is sent, where it has no step of this name and meaning.
	joern string
}

func inside(k kind) edge {
	return edge{to: k, follow: func(n *node) []*node { return ofKind(n.children, k) }}
}

func around(k kind) edge {
	return edge{to: k, follow: func(n *node) []*node {
		if outer := n.enclosing(k); outer != nil {
			return []*node{outer}
		}
		return nil
	}}
}

func targets(n *node) []*node { return n.targets }

func users(n *node) []*node { return n.users }

// then follows one edge after another.
func then(first, second func(*node) []*node) func(*node) []*node {
	return func(n *node) (found []*node) {
		for _, between := range first(n) {
			found = append(found, second(between)...)
		}
		return found
	}
}

func (e edge) spelt(joern string) edge {
	e.joern = joern
	return e
}

func classOf(k kind) class {
	file, annotation := around(fileKind), inside(annotationKind)
	switch k {
	case annotationKind:
		return class{[]string{"name", "fullName", "code"}, map[string]edge{
			"file":     file,
			"method":   around(methodKind),
			"typeDecl": around(typeKind).spelt("repeat(_.astParent)(_.until(_.isTypeDecl)).cast[TypeDecl]"),
			"annotation": {annotationKind, then(targets, annotation.follow),
				"flatMap(a => cpg.typeDecl.nameExact(a.name).annotation)"},
		}}
	case callKind:
		return class{[]string{"name", "methodFullName", "code"}, map[string]edge{
			"file": file, "method": around(methodKind), "callee": {to: methodKind, follow: targets},
		}}
	case fileKind:
		return class{[]string{"name"}, map[string]edge{
			"method":   {to: methodKind, follow: func(n *node) []*node { return n.descendants(methodKind) }},
			"typeDecl": {to: typeKind, follow: func(n *node) []*node { return n.descendants(typeKind) }},
		}}
	case literalKind:
		return class{[]string{"code"}, map[string]edge{"file": file, "method": around(methodKind)}}
	case memberKind:
		return class{[]string{"name", "typeFullName", "code"}, map[string]edge{"file": file, "annotation": annotation, "typeDecl": around(typeKind)}}
	case methodKind:
		return class{[]string{"name", "fullName", "filename", "code"}, map[string]edge{
			"file": file, "annotation": annotation, "typeDecl": around(typeKind), "parameter": inside(parameterKind),
			"call": inside(callKind), "literal": inside(literalKind),
			"callIn": {to: callKind, follow: users},
			"caller": {to: methodKind, follow: then(users, around(methodKind).follow)},
			"callee": {to: methodKind, follow: then(inside(callKind).follow, targets)},
		}}
	case parameterKind:
		return class{[]string{"name", "typeFullName", "code"}, map[string]edge{"file": file, "annotation": annotation, "method": around(methodKind)}}
	case typeKind:
		return class{[]string{"name", "fullName", "filename", "code", basesProperty}, map[string]edge{
			"file": file, "annotation": annotation, "method": {to: methodKind, follow: (*node).methods}, "member": inside(memberKind),
			"baseTypeDecl":    {to: typeKind, follow: targets},
			"derivedTypeDecl": {to: typeKind, follow: func(n *node) []*node { return ofKind(n.users, typeKind) }},
		}}
	}
	return class{}
}

var kinds = []kind{annotationKind, callKind, fileKind, literalKind, memberKind, methodKind, parameterKind, typeKind}

// The steps that are not edges or plain properties.
const (
	basesProperty    = "inheritsFromTypeFullName"
	lineProperty     = "lineNumber"
	externalProperty = "isExternal"
)

var (
	// tests take traversals, and keep the nodes for which those find something or nothing.
	tests = []string{"where", "whereNot", "or", "and"}
	// shapers apply to nodes and values alike, and endings say what form the answer takes.
	shapers = []string{"dedup", "take"}
	endings = []string{"l", "toList", "toJson", "size", "nonEmpty", "isEmpty"}
)

func (k kind) mayBeExternal() bool { return k == methodKind || k == typeKind }

// steps lists all that may follow a kind of node, less the variants of its filters.
func (k kind) steps() []string {
	c := classOf(k)
	names := slices.Clone(c.texts)
	if k != fileKind {
		names = append(names, lineProperty)
	}
	if k.mayBeExternal() {
		names = append(names, externalProperty, "internal", "external")
	}
	return append(names, slices.Sorted(maps.Keys(c.edges))...)
}

// Reference describes the subset in a few lines.
func Reference() string {
	var b strings.Builder
	for _, k := range kinds {
		b.WriteString("cpg." + string(k) + ": " + strings.Join(k.steps(), " ") + "\n")
	}
	b.WriteString(`A property with strings is a filter: name("whole regex"), nameNot(...), nameExact(...).` + "\n")
	b.WriteString("Also: where(_.STEPS) whereNot(_.STEPS) or(_.STEPS, ...) and(_.STEPS, ...) dedup take(N)\n")
	b.WriteString("Endings: " + strings.Join(endings, " "))
	return b.String()
}
