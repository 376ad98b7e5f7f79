package golang

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// The types of what a library returns are not known, so the names that Go code gives to results stand in for them.
var (
	errorName   = lazyregexp.New(`^(e|er|err\w*|\w+Err(or)?\d*)$`)
	successName = lazyregexp.New(`^(ok\w*|\w+O[Kk]|found|exists?|present|has\w*|is[A-Z]\w*|valid|allowed)$`)
	foundName   = lazyregexp.New(`^(has|found|exists?)$`)
	errorCall   = lazyregexp.New(`^(Err$|Validate|Verify|Check|Compare|Bind|ShouldBind|Scan$|Decode$|Unmarshal$)`)
)

func (l *lowerer) exprs(exprs []ast.Expr) []*ir.Node {
	lowered := make([]*ir.Node, len(exprs))
	for i, e := range exprs {
		lowered[i] = l.expr(e)
	}
	return lowered
}

// expr lowers a value or a type. A pointer type is a Deref, as it is written.
func (l *lowerer) expr(expr ast.Expr) *ir.Node {
	switch e := expr.(type) {
	case *ast.BadExpr:
		return l.node(e, ir.Broken, "")
	case *ast.Ident:
		return l.identifier(e)
	case *ast.BasicLit:
		return l.basic(e)
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.SelectorExpr:
		selected := l.node(e.Sel, ir.Attr, e.Sel.Name, l.expr(e.X))
		if e.Sel.Name == "Error" {
			return l.typed(e, selected, "error")
		}
		return selected
	case *ast.IndexExpr:
		return l.node(e, ir.Index, "", l.expr(e.X), l.expr(e.Index))
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		return l.node(e, ir.Slice, "", l.expr(e.X), l.typeOrNil(e.Low), l.typeOrNil(e.High))
	case *ast.TypeAssertExpr:
		if e.Type != nil {
			return l.node(e, ir.Cast, "", l.expr(e.X), l.expr(e.Type))
		}
	case *ast.StarExpr:
		return l.node(e, ir.Deref, "", l.expr(e.X))
	case *ast.CallExpr:
		return l.call(e)
	case *ast.FuncLit:
		return &ir.Node{Op: ir.Lambda, Line: l.line(e.Pos()), Func: l.function("", nil, e.Type, e.Body)}
	case *ast.CompositeLit:
		literal := l.list(e, ir.Literal, "", l.exprs(e.Elts)...)
		literal.A = l.typeOrNil(e.Type)
		return literal
	case *ast.KeyValueExpr:
		return l.node(e, ir.Pair, "", l.expr(e.Key), l.expr(e.Value))
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.ArrayType:
		return l.list(e, ir.Type, "[]", l.expr(e.Elt))
	case *ast.Ellipsis:
		if e.Elt != nil {
			return l.list(e, ir.Type, "[]", l.expr(e.Elt))
		}
	case *ast.MapType:
		return l.list(e, ir.Type, "map", l.expr(e.Key), l.expr(e.Value))
	case *ast.StructType:
		return l.structType(e)
	case *ast.InterfaceType:
		return l.interfaceType(e)
	case *ast.FuncType:
		return l.funcType(e)
	case *ast.ChanType:
		return l.node(e, ir.Type, "chan")
	}
	return l.node(expr, ir.Opaque, "")
}

func (l *lowerer) identifier(e *ast.Ident) *ir.Node {
	switch e.Name {
	case "nil":
		return l.node(e, ir.Nil, "")
	case "true", "false":
		return l.node(e, ir.Bool, e.Name)
	case "iota":
		return l.node(e, ir.Num, strconv.Itoa(l.iota))
	}
	return l.node(e, ir.Name, e.Name)
}

func (l *lowerer) basic(e *ast.BasicLit) *ir.Node {
	if e.Kind == token.STRING || e.Kind == token.CHAR {
		text, _ := strconv.Unquote(e.Value)
		return l.node(e, ir.Str, text)
	}
	if whole, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
		return l.node(e, ir.Num, strconv.FormatInt(whole, 10))
	}
	return l.node(e, ir.Num, e.Value)
}

// typed says that a result has one part, of a built-in type.
func (l *lowerer) typed(at ast.Node, result *ir.Node, typ string) *ir.Node {
	typed := l.list(at, ir.Results, "", l.node(at, ir.Name, typ))
	typed.A = result
	return typed
}

func (l *lowerer) call(e *ast.CallExpr) *ir.Node {
	callee := l.expr(e.Fun)
	if callee.Op == ir.Results {
		callee = callee.A // It is a method, and no field.
	}
	switch builtin := callee.Op == ir.Name && len(e.Args) > 0; {
	case builtin && callee.Text == "make":
		return l.node(e, ir.Literal, "", l.expr(e.Args[0]))
	case builtin && callee.Text == "new":
		return l.node(e, ir.Address, "", l.node(e, ir.Literal, "zero", l.expr(e.Args[0])))
	case builtin && callee.Text == "panic":
		return l.node(e, ir.Throw, "", l.expr(e.Args[0]))
	case callee.Op == ir.Type && len(e.Args) == 1:
		return l.expr(e.Args[0])
	}
	call := &ir.Node{Op: ir.Call, Line: l.line(e.Lparen), A: callee, List: l.exprs(e.Args)}
	if arg := call.List; callee.Text == "TypeOf" && len(arg) == 1 && arg[0].Op == ir.Call && arg[0].A.Op == ir.Deref {
		call.List[0] = l.list(e, ir.Type, "*", arg[0].A.A) // A nil pointer is converted only to name its type.
	}
	if last := len(call.List) - 1; e.Ellipsis.IsValid() && last >= 0 {
		call.List[last] = l.node(e, ir.Spread, "", call.List[last])
	}
	return call
}

func (l *lowerer) unary(e *ast.UnaryExpr) *ir.Node {
	switch e.Op {
	case token.NOT:
		return l.node(e, ir.Not, "", l.expr(e.X))
	case token.AND:
		return l.node(e, ir.Address, "", l.expr(e.X))
	case token.ARROW:
		return l.node(e, ir.Opaque, "")
	}
	return l.node(e, ir.Unary, e.Op.String(), l.expr(e.X))
}

func (l *lowerer) binary(e *ast.BinaryExpr) *ir.Node {
	left, right := l.expr(e.X), l.expr(e.Y)
	if right.Op == ir.Nil && left.Op == ir.Call && errorCall().MatchString(left.A.Text) {
		left = l.typed(e, left, "error")
	}
	switch e.Op {
	case token.LAND:
		return l.node(e, ir.And, "", left, right)
	case token.LOR:
		return l.node(e, ir.Or, "", left, right)
	case token.NEQ:
		return l.node(e, ir.Not, "", l.node(e, ir.Binary, "==", left, right))
	}
	return l.node(e, ir.Binary, e.Op.String(), left, right)
}

// valueFor lowers what is assigned to one target.
func (l *lowerer) valueFor(target, value ast.Expr) *ir.Node {
	lowered := l.expr(value)
	name, _ := target.(*ast.Ident)
	switch {
	case name == nil:
	case lowered.Op == ir.Call && errorName().MatchString(name.Name) && len(name.Name) > 1:
		return l.typed(value, lowered, "error")
	case lowered.Op == ir.Lambda:
		lowered.Func.Name = name.Name
	}
	return lowered
}

// several lowers one expression that gives a value to each of several targets.
func (l *lowerer) several(targets []ast.Expr, value ast.Expr) *ir.Node {
	lowered := l.expr(value)
	if lowered.Op == ir.Index || lowered.Op == ir.Cast {
		return l.node(value, ir.Found, "", lowered)
	}
	results := l.list(value, ir.Results, "")
	results.A = lowered
	for i, target := range targets {
		typ, name := "any", baseName(l.expr(target))
		switch {
		case i == 0 && !foundName().MatchString(name):
		case errorName().MatchString(name):
			typ = "error"
		case successName().MatchString(name):
			typ = "bool"
		}
		results.List = append(results.List, l.node(target, ir.Name, typ))
	}
	return results
}
