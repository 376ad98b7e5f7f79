package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file finds the functions that lead to the making of an application, where no entry point is seen to.

// A unit is a function or method at the top of a file or, if it has no name, the file's own statements.
type unit struct {
	file, class, name string
	line              int32
	nodes             []*ir.Node
}

func (u unit) start(started *run, module *eval.Module) {
	if u.name == "" {
		startModule(started, module)
	} else {
		started.machine.StartFrom(module, u.class, u.name)
	}
}

// calledAs is the name by which other code reaches a unit.
func (u unit) calledAs(constructor string) string {
	if u.name == constructor {
		return u.class
	}
	return u.name
}

func (r *registeredScan) unitsOf(file string) (units []unit) {
	var add func(class string, n *ir.Node)
	add = func(class string, n *ir.Node) {
		u, value := unit{file: file, class: class, line: n.Line, nodes: []*ir.Node{n}}, n
		for value.Op == ir.Assign || value.Op == ir.Declare && value.A != nil {
			if u.name = value.Text; value.Op == ir.Assign {
				u.name, value = value.A.Text, value.B
			} else {
				value = value.A
			}
		}
		switch {
		case n.Op == ir.ClassDecl && len(n.Class.Body) > 0:
			for _, member := range n.Class.Body {
				add(n.Class.Name, member)
			}
			return
		case n.Op == ir.FuncDecl:
			u.name, u.class = n.Func.Name, class+n.Func.Receiver
		case value.Op != ir.Lambda:
			u.name, u.class = "", ""
		case u.name == r.files.Language.Protocol.Exports || u.name == ir.Exported+"default":
			u.name = "default"
		}
		units = append(units, u)
	}
	for _, n := range r.files.Peek(file).Body {
		add("", n)
	}
	slices.SortStableFunc(units, func(a, b unit) int { return int(a.line - b.line) })
	return units
}

// makers lists the units of a file in which an application is made.
func (r *registeredScan) makers(file string) (makers []unit) {
	text, _ := r.files.Tree.Read(file) // It was read a moment ago.
	units := r.unitsOf(file)
	for _, at := range r.makesApplication.FindAllIndex(text, -1) {
		line := int32(1 + bytes.Count(text[:at[1]], []byte("\n")))
		for _, u := range slices.Backward(units) {
			if u.line <= line {
				makers = append(makers, u)
				break
			}
		}
	}
	return makers
}

// above lists the units of a project that mention any of some others. It stops once it has more than most.
func (r *registeredScan) above(root string, units []unit, most int) (callers []unit) {
	var names []string
	for _, u := range units {
		if name := u.calledAs(r.files.Language.Protocol.Init); name != "" && name != "default" && name != r.files.Language.Protocol.Main {
			names = append(names, name)
		}
	}
	files := slices.DeleteFunc(r.files.Under(root), func(file string) bool { return len(names) == 0 || notServed().MatchString(file) })
	for _, file := range r.files.Containing(files, program.Mentioning(names...)) {
		// A name as common as New says little unless the file also names the package or module that declares it.
		text, _ := r.files.Tree.Read(file) // It was read a moment ago.
		near := slices.DeleteFunc(slices.Clone(units), func(u unit) bool {
			stem := strings.TrimSuffix(path.Base(u.file), path.Ext(u.file))
			return !bytes.Contains(text, []byte(u.calledAs(r.files.Language.Protocol.Init))) || u.class == "" && path.Dir(u.file) != path.Dir(file) && !bytes.Contains(text, []byte(path.Base(path.Dir(u.file)))) && !bytes.Contains(text, []byte(stem))
		})
		if len(near) == 0 || len(callers) > most {
			continue
		}
		for _, caller := range r.unitsOf(file) {
			if slices.ContainsFunc(near, func(u unit) bool { return mentions(caller.nodes, u.calledAs(r.files.Language.Protocol.Init)) }) {
				callers = append(callers, caller)
			}
		}
	}
	return callers
}

func mentions(nodes []*ir.Node, name string) bool {
	return name != "" && ir.AnyHolds(nodes, name, func(n *ir.Node) bool { return (n.Op == ir.Name || n.Op == ir.Attr) && n.Text == name })
}

// ascent lists some units and those that lead to them, level by level.
func (r *registeredScan) ascent(root string, units []unit) (levels [][]unit) {
	const widest = 30
	seen := map[*ir.Node]bool{}
	for range maxAscent {
		units = slices.DeleteFunc(units, func(u unit) bool {
			repeated := seen[u.nodes[0]]
			seen[u.nodes[0]] = true
			return repeated
		})
		if len(units) == 0 || len(units) > widest && len(levels) > 0 {
			break
		}
		levels = append(levels, units)
		units = r.above(root, units, widest+len(seen))
	}
	return levels
}

// callers lists the units to start from in order to make a file's application, the outermost first.
func (r *registeredScan) callers(root, file string) (callers []unit) {
	for _, level := range r.ascent(root, r.makers(file)) {
		callers = append(callers, level...)
	}
	callers = callers[:min(len(callers), maxCallers)]
	slices.Reverse(callers)
	return slices.CompactFunc(callers, func(a, b unit) bool { return a.file == b.file && a.name == b.name && a.class == b.class })
}

// A leading is the functions that make an application, and the names of those that lead to them.
type leading struct {
	names []string
	units []unit
	// functions holds the file and name of each.
	functions map[[2]string]bool
}

func (r *registeredScan) leadingTo(root string) *leading {
	if r.leading[root] == nil {
		l := &leading{functions: map[[2]string]bool{}}
		var makers []unit
		for _, file := range r.creators {
			if r.rootOf(file) == root {
				makers = append(makers, r.makers(file)...)
			}
		}
		for _, u := range slices.Concat(r.ascent(root, makers)...) {
			l.functions[[2]string{u.file, u.name}] = true
			l.names, l.units = append(l.names, u.calledAs(r.files.Language.Protocol.Init)), append(l.units, u)
		}
		l.units = l.units[:min(len(makers), len(l.units))]
		r.leading[root] = l
	}
	return r.leading[root]
}

// reaches reports whether a function is part of the making of an application, or mentions a function that leads to it.
func (l *leading) reaches(fn *ir.Func) bool {
	declares := func(n *ir.Node) bool { return n.Func == fn }
	return slices.ContainsFunc(l.units, func(u unit) bool { return ir.AnyHolds(u.nodes, "", declares) }) ||
		slices.ContainsFunc(l.names, func(name string) bool { return mentions([]*ir.Node{fn.Body}, name) })
}
