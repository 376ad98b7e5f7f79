package ruby

import (
	"fmt"
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// A scope knows the local variables of a file, class, method or block. Only they tell a bare name from a call.
type scope struct {
	// parent is set for a block, which sees the variables around it.
	parent *scope
	// fn is the method or block, if it is one. Numbered is true of a block that names no parameters.
	fn       *ir.Func
	numbered bool
	// locals are first assigned here, and captured are those of enclosing scopes that are assigned here.
	locals, captured []string
	// loops counts the loops around the code that is being lowered.
	loops, temporaries int
}

func (s *scope) owns(name string) bool {
	return slices.Contains(s.locals, name) || s.fn != nil && slices.ContainsFunc(s.fn.Params, func(p *ir.Var) bool { return p.Name == name })
}

func (s *scope) sees(name string) bool { return s != nil && (s.owns(name) || s.parent.sees(name)) }

// assigned returns the variable that an assignment to a name stores in.
func (s *scope) assigned(n syntax.Node) *ir.Node {
	switch name := n.Text(); {
	case !s.sees(name):
		s.locals = append(s.locals, name)
	case !s.owns(name) && !slices.Contains(s.captured, name):
		s.captured = append(s.captured, name)
	}
	return n.IR(ir.Name, n.Text())
}

// temporary makes a variable that no source can name.
func (s *scope) temporary(n syntax.Node) *ir.Node {
	s.temporaries++
	return n.IR(ir.Name, fmt.Sprint("%", s.temporaries))
}

// finish puts the declarations of the scope's variables in front of its code.
func (s *scope) finish(n syntax.Node, body *ir.Node) *ir.Node {
	var declarations []*ir.Node
	for _, name := range s.locals {
		declarations = append(declarations, n.IR(ir.Declare, name))
	}
	for _, name := range s.captured {
		declarations = append(declarations, n.IR(ir.Outer, name))
	}
	return n.IRList(ir.Block, append(declarations, body.List...)...)
}

// identifier lowers a bare name, which is a variable if one was assigned before it and otherwise a call.
func (s *scope) identifier(n syntax.Node, name string) *ir.Node {
	if position := slices.Index([]string{"_1", "_2", "it"}, name); position >= 0 && s.numbered && !s.sees(name) {
		if name == "_2" && len(s.fn.Params) == 0 {
			s.fn.Params = append(s.fn.Params, &ir.Var{Name: "_1", Line: n.Line()})
		}
		s.fn.Params = append(s.fn.Params, &ir.Var{Name: name, Line: n.Line()})
	}
	switch {
	case s.sees(name):
		return n.IR(ir.Name, name)
	case name == "block_given?":
		return n.IR(ir.Not, "", isNil(n, n.IR(ir.Name, ir.BlockArgument)))
	case name == "raise":
		return n.IR(ir.Throw, "")
	}
	return send(n, n.IR(ir.This, ""), name)
}

// method is the method that the scope is, or is a block of. It may be nil.
func (s *scope) method() *ir.Func {
	for s.parent != nil {
		s = s.parent
	}
	return s.fn
}
