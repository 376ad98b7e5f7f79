package beans

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// runUsers is runUsers(names...). It runs the code that uses one of some types, by simple name,
// from the outermost methods of its class that lead there. The container supplies their arguments.
func (c *Container) runUsers(a eval.Args) eval.Value {
	var names []string
	for i := range a.Positional {
		names = append(names, a.Text(i))
	}
	p := c.m.Program
	for _, class := range c.ClassesIn(p.Containing(p.Paths, program.Mentioning(names...))) {
		for _, fn := range outermostUsers(class, names) {
			// A factory method has run as such, if its conditions hold.
			if c.Finder.First(class, fn.Decl.Annotations, c.def.Factories...) == nil {
				c.m.Setup(func() { c.run(class, fn) })
			}
		}
	}
	return eval.Nil{}
}

func (c *Container) run(class *eval.Class, fn *eval.Func) {
	var receiver eval.Value
	if fn.Decl.Flags&ir.Static == 0 {
		receiver = c.Injected(class)
	}
	args := c.arguments(fn, "")
	if fn.Decl.Name == c.m.Program.Language.Protocol.Main {
		args = eval.With(c.m.NewList()) // The command line is taken to be empty.
	}
	if fn.Decl.Flags&ir.Constructor == 0 {
		c.m.Call(&eval.Bound{Receiver: receiver, Func: fn}, args)
	}
}

func outermostUsers(class *eval.Class, names []string) []*eval.Func {
	var users []*eval.Func
	for grew := true; grew; {
		grew = false
		for _, fn := range class.Methods() {
			if !slices.Contains(users, fn) && mentions(fn.Decl.Body, names) {
				users, names, grew = append(users, fn), append(slices.Clip(names), fn.Decl.Name), true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(users), func(fn *eval.Func) bool {
		return fn.Decl.Flags&ir.Constructor == 0 && slices.ContainsFunc(users, func(other *eval.Func) bool {
			return other.Decl.Name != fn.Decl.Name && mentions(other.Decl.Body, []string{fn.Decl.Name})
		})
	})
}

// mentions reports whether code names a type, or calls a method of its own class, that has one of the names.
func mentions(n *ir.Node, names []string) bool {
	return n.Holds(func(n *ir.Node) bool {
		named := n.Op == ir.Name || n.Op == ir.Type || n.Op == ir.Attr && (n.A.Op == ir.This || n.A.Op == ir.New)
		return named && slices.Contains(names, program.SimpleName(n.Text))
	})
}
