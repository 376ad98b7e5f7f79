package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// listOfGrants matches the name of a type or file that may list roles or permissions.
var listOfGrants = lazyregexp.New(`(?i)(roles?|authorit(y|ies)|permissions?|privileges?|scopes?)[-_.]?(constants?|types?|enum|names?)?$`)

// declarations finds the enumerations and classes of constants that the endpoints take their roles and permissions from.
func (s *scanner) declarations(dir string, endpoints []matrix.Endpoint) []matrix.Declaration {
	used := map[string]bool{}
	for i := range endpoints {
		r := endpoints[i].Requirement
		for _, name := range slices.Concat(r.Roles(), r.Permissions()) {
			used[frameworks.FoldRole(name)] = true
		}
	}
	if len(used) == 0 {
		return nil
	}
	var found []matrix.Declaration
	for _, file := range s.files.Under(dir) {
		if !s.files.Loaded(file) && !listOfGrants().MatchString(strings.TrimSuffix(path.Base(file), path.Ext(file))) {
			continue
		}
		for _, list := range constantLists(s.files.Peek(file).Body) {
			var members []matrix.Declaration
			for _, c := range list.constants {
				asked := used[frameworks.FoldRole(c.Name)] || used[frameworks.FoldRole(textOf(c.Value))]
				members = append(members, matrix.Declaration{Name: list.name + "." + c.Name, Used: asked, Location: matrix.Location{File: file, Line: int(c.Line)}})
			}
			if slices.ContainsFunc(members, func(d matrix.Declaration) bool { return d.Used }) {
				found = append(found, members...)
			}
		}
	}
	return found
}

// textOf gives the text that a constant is made from, or "".
func textOf(value *ir.Node) string {
	switch {
	case value == nil:
		return ""
	case value.Op == ir.Str:
		return value.Text
	case value.Op == ir.Constant:
		return textOf(value.A)
	case (value.Op == ir.New || value.Op == ir.Sequence) && len(value.List) > 0:
		return textOf(value.List[0])
	}
	return ""
}

type constantList struct {
	name      string
	constants []*ir.Var
}

// constantLists finds the lists that are named for roles or permissions: classes, maps, and constants of one type.
func constantLists(body []*ir.Node) []constantList {
	var lists []constantList
	add := func(list string, constants ...*ir.Var) {
		if !listOfGrants().MatchString(list) {
			return
		}
		if len(lists) == 0 || lists[len(lists)-1].name != list {
			lists = append(lists, constantList{name: list})
		}
		last := &lists[len(lists)-1]
		last.constants = append(last.constants, constants...)
	}
	var class func(*ir.Class)
	var statement func(owner string, n *ir.Node)
	class = func(c *ir.Class) {
		for _, f := range c.Fields {
			if f.Flags&ir.Enum != 0 || f.Flags&(ir.Static|ir.Private) == ir.Static && textOf(f.Value) != "" {
				add(c.Name, f)
			}
		}
		for _, n := range c.Body {
			statement(c.Name, n)
		}
		for _, inner := range c.Classes {
			class(inner)
		}
	}
	bind := func(owner, name string, line int32, value *ir.Node) {
		switch {
		case value == nil || strings.HasPrefix(name, "_"):
		case value.Op == ir.Mapping:
			for _, pair := range value.List {
				if pair.Op == ir.Pair && textOf(pair.A) != "" && (pair.B.Op == ir.Str || pair.B.Op == ir.Constant) {
					add(strings.TrimPrefix(name, ir.Exported), &ir.Var{Name: textOf(pair.A), Line: pair.Line, Value: pair.B})
				}
			}
		case textOf(value) != "" || value.Op == ir.Constant || value.Op == ir.Num:
			add(owner, &ir.Var{Name: name, Line: line, Value: value})
		}
	}
	statement = func(owner string, n *ir.Node) {
		switch {
		case n.Op == ir.ClassDecl:
			class(n.Class)
		case n.Op == ir.Block:
			for _, part := range n.List {
				statement(owner, part)
			}
		case n.Op == ir.Declare && n.B != nil && n.B.Op == ir.Name:
			bind(n.B.Text, n.Text, n.Line, n.A)
		case n.Op == ir.Declare:
			bind(owner, n.Text, n.Line, n.A)
		case n.Op == ir.Assign && n.A.Op == ir.Name:
			bind(owner, n.A.Text, n.Line, n.B)
		}
	}
	for _, n := range body {
		statement("", n)
	}
	return lists
}
