package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

func (l *lowerer) statements(list []ast.Stmt) (lowered []*ir.Node) {
	for _, s := range list {
		lowered = append(lowered, l.stmt(s)...)
	}
	return lowered
}

// block makes a block, with a scope of its own if it declares anything.
func (l *lowerer) block(at ast.Node, body ...*ir.Node) *ir.Node {
	declares := func(n *ir.Node) bool { return n.Op == ir.Declare || n.Op == ir.ClassDecl }
	if slices.ContainsFunc(body, func(n *ir.Node) bool {
		return declares(n) || n.Op == ir.Assign && slices.ContainsFunc(n.A.List, declares)
	}) {
		return l.list(at, ir.Block, ir.Scoped, body...)
	}
	return l.list(at, ir.Block, "", body...)
}

// branch lowers the statements that run only if a test comes out one way.
func (l *lowerer) branch(at ast.Node, list ...ast.Stmt) *ir.Node {
	l.branches++
	defer func() { l.branches-- }()
	return l.block(at, l.statements(list)...)
}

func (l *lowerer) stmt(stmt ast.Stmt) []*ir.Node {
	var n *ir.Node
	switch s := stmt.(type) {
	case *ast.BadStmt:
		n = l.node(s, ir.Broken, "")
	case *ast.DeclStmt:
		return l.decl(s.Decl)
	case *ast.LabeledStmt:
		n = l.list(s, ir.Block, "", l.stmt(s.Stmt)...)
		lang.ResolveJumps(n, s.Label.Name)
		return n.List
	case *ast.ExprStmt:
		n = l.expr(s.X)
	case *ast.GoStmt:
		n = l.node(s, ir.Later, "apart", l.expr(s.Call))
	case *ast.DeferStmt:
		n = l.deferral(s)
	case *ast.IncDecStmt:
		n = l.node(s, ir.Assign, s.Tok.String()[:1], l.expr(s.X), l.node(s, ir.Num, "1"))
	case *ast.AssignStmt:
		n = l.assignment(s)
	case *ast.ReturnStmt:
		n = l.returning(s)
	case *ast.BranchStmt:
		label := ""
		if s.Label != nil {
			label = s.Label.Name
		}
		switch s.Tok {
		case token.BREAK:
			n = l.node(s, ir.Break, label)
		case token.CONTINUE:
			n = l.node(s, ir.Continue, label)
		case token.GOTO:
			n = l.node(s, ir.Broken, "a goto statement is not followed")
		default:
			return nil
		}
	case *ast.BlockStmt:
		n = l.block(s, l.statements(s.List)...)
	case *ast.IfStmt:
		start := l.stmt(s.Init)
		test := l.node(s, ir.If, "", l.expr(s.Cond), l.branch(s.Body, s.Body.List...))
		if s.Else != nil {
			test.C = l.branch(s.Else, s.Else)
		}
		n = l.block(s, append(start, test)...)
	case *ast.ForStmt:
		start := l.stmt(s.Init)
		loop := l.node(s, ir.While, "endless", l.node(s, ir.Bool, "true"), l.block(s.Body, l.statements(s.Body.List)...), l.block(s, l.stmt(s.Post)...))
		if s.Cond != nil {
			loop.Text, loop.A = "", l.expr(s.Cond)
		}
		n = l.block(s, append(start, loop)...)
	case *ast.RangeStmt:
		targets := l.list(s, ir.Sequence, "")
		for _, target := range []ast.Expr{s.Key, s.Value} {
			if target != nil {
				targets.List = append(targets.List, l.target(target, s.Tok))
			}
		}
		n = l.node(s, ir.ForEach, "pairs", targets, l.expr(s.X), l.block(s.Body, l.statements(s.Body.List)...))
	case *ast.SwitchStmt:
		n = l.switchOf(s)
	case *ast.TypeSwitchStmt:
		n = l.typeSwitch(s)
	case *ast.SelectStmt:
		n = l.selectOf(s)
	default:
		return nil
	}
	return []*ir.Node{n}
}

func (l *lowerer) target(target ast.Expr, assignment token.Token) *ir.Node {
	name, isName := target.(*ast.Ident)
	switch {
	case isName && name.Name == "_":
		return l.node(target, ir.Opaque, "")
	case isName && assignment == token.DEFINE:
		return l.node(target, ir.Declare, name.Name)
	}
	lowered := l.expr(target)
	if lowered.Op == ir.Results {
		return lowered.A
	}
	return lowered
}

func (l *lowerer) assignment(s *ast.AssignStmt) *ir.Node {
	targets := l.list(s, ir.Sequence, "")
	for _, target := range s.Lhs {
		targets.List = append(targets.List, l.target(target, s.Tok))
	}
	switch only := targets.List[0]; {
	case len(s.Rhs) > 1:
		return l.node(s, ir.Assign, "", targets, l.list(s, ir.Sequence, "", l.exprs(s.Rhs)...))
	case len(s.Lhs) > 1:
		return l.node(s, ir.Assign, "", targets, l.several(s.Lhs, s.Rhs[0]))
	case only.Op == ir.Declare:
		only.A = l.valueFor(s.Lhs[0], s.Rhs[0])
		return only
	default:
		return l.node(s, ir.Assign, strings.Trim(s.Tok.String(), ":="), only, l.valueFor(s.Lhs[0], s.Rhs[0]))
	}
}

func (l *lowerer) returning(s *ast.ReturnStmt) *ir.Node {
	values := l.exprs(s.Results)
	results := l.list(s, ir.Results, "")
	for _, result := range l.results {
		if results.List = append(results.List, result.Type); len(s.Results) == 0 && result.Name != "" {
			values = append(values, l.node(s, ir.Name, result.Name))
		}
	}
	if len(values) == 0 || len(l.results) == 0 {
		return l.node(s, ir.Return, "")
	}
	if results.A = values[0]; len(values) > 1 {
		results.A = l.list(s, ir.Sequence, "", values...)
	}
	if last := results.List[len(results.List)-1]; last.Text == "error" && l.branches > 0 {
		return l.node(s, ir.Return, "failure", results)
	}
	return l.node(s, ir.Return, "", results)
}

func (l *lowerer) deferral(s *ast.DeferStmt) *ir.Node {
	results := l.list(s, ir.Sequence, "")
	for _, result := range l.results {
		if result.Name == "" {
			results.List = append(results.List, l.node(s, ir.Nil, ""))
		} else {
			results.List = append(results.List, l.node(s, ir.Name, result.Name))
		}
	}
	n := l.node(s, ir.Defer, "", l.expr(s.Call), l.node(s, ir.Return, ""))
	if len(l.results) == 0 {
		return n
	}
	if len(l.results) == 1 {
		results = results.List[0]
	}
	n.B.A = l.node(s, ir.Results, "", results)
	for _, result := range l.results {
		n.B.A.List = append(n.B.A.List, result.Type)
	}
	if l.results[0].Name != "" {
		n.C = results
	}
	return n
}

// cases chains the clauses of a switch, with the default last.
func (l *lowerer) cases(body *ast.BlockStmt, fits func(ast.Expr) *ir.Node) *ir.Node {
	var tests []*ir.Node
	otherwise := l.list(body, ir.Block, "")
	for i, stmt := range body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			continue
		}
		steps := l.branch(clause, fallingThrough(body.List[i:])...)
		if clause.List == nil {
			otherwise = steps
			continue
		}
		test := fits(clause.List[0])
		for _, other := range clause.List[1:] {
			test = l.node(clause, ir.Or, "", test, fits(other))
		}
		tests = append(tests, l.node(clause, ir.If, "", test, steps))
	}
	for _, test := range slices.Backward(tests) {
		test.C, otherwise = otherwise, test
	}
	return l.node(body, ir.Breakable, "", otherwise)
}

// fallingThrough lists the statements of the first clause, and of those that it falls into.
func fallingThrough(clauses []ast.Stmt) (steps []ast.Stmt) {
	for _, stmt := range clauses {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok || len(clause.Body) == 0 {
			break
		}
		steps = append(steps, clause.Body...)
		if last, ok := steps[len(steps)-1].(*ast.BranchStmt); !ok || last.Tok != token.FALLTHROUGH {
			break
		}
	}
	return steps
}

func (l *lowerer) switchOf(s *ast.SwitchStmt) *ir.Node {
	start := l.stmt(s.Init)
	if s.Tag == nil {
		return l.block(s, append(start, l.cases(s.Body, l.expr))...)
	}
	subject := l.node(s, ir.Declare, l.temp(), l.expr(s.Tag))
	return l.block(s, append(start, subject, l.cases(s.Body, func(value ast.Expr) *ir.Node {
		return l.node(value, ir.Binary, "==", l.node(value, ir.Name, subject.Text), l.expr(value))
	}))...)
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) *ir.Node {
	start, subject := l.stmt(s.Init), l.node(s, ir.Declare, l.temp())
	ast.Inspect(s.Assign, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			subject.Text = baseName(l.expr(n.Lhs[0]))
		case *ast.TypeAssertExpr:
			subject.A = l.expr(n.X)
		}
		return subject.A == nil
	})
	return l.block(s, append(start, subject, l.cases(s.Body, func(typ ast.Expr) *ir.Node {
		value, wanted := l.node(typ, ir.Name, subject.Text), l.expr(typ)
		if wanted.Op == ir.Nil {
			return l.node(typ, ir.Binary, "==", value, wanted)
		}
		return l.node(typ, ir.Index, "", l.node(typ, ir.Found, "", l.node(typ, ir.Cast, "", value, wanted)), l.node(typ, ir.Num, "1"))
	}))...)
}

// selectOf takes any one of its clauses.
func (l *lowerer) selectOf(s *ast.SelectStmt) *ir.Node {
	var chain *ir.Node
	for _, stmt := range slices.Backward(s.Body.List) {
		if clause, ok := stmt.(*ast.CommClause); ok {
			steps := l.branch(clause, append([]ast.Stmt{clause.Comm}, clause.Body...)...)
			if chain != nil {
				steps = l.node(clause, ir.If, "", l.node(clause, ir.Opaque, ""), steps, chain)
			}
			chain = steps
		}
	}
	if chain == nil {
		return l.block(s)
	}
	return l.node(s, ir.Breakable, "", chain)
}
