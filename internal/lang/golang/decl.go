package golang

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
)

func (l *lowerer) decl(decl ast.Decl) (lowered []*ir.Node) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Body != nil {
			return []*ir.Node{{Op: ir.FuncDecl, Line: l.line(d.Pos()), Func: l.function(d.Name.Name, d.Recv, d.Type, d.Body)}}
		}
	case *ast.GenDecl:
		var previous *ast.ValueSpec
		for i, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.ImportSpec:
				lowered = append(lowered, l.importOf(s))
			case *ast.TypeSpec:
				lowered = append(lowered, l.typeDecl(s))
			case *ast.ValueSpec:
				if l.iota = i; d.Tok != token.CONST || len(s.Values) > 0 || previous == nil {
					previous = s
				}
				lowered = append(lowered, l.values(s.Names, previous, d.Tok == token.CONST)...)
			}
		}
	}
	return lowered
}

// importOf binds a package under the name that its path suggests. The interpreter corrects that for the scanned code's own.
func (l *lowerer) importOf(s *ast.ImportSpec) *ir.Node {
	path, _ := strconv.Unquote(s.Path.Value)
	name := packageName(path)
	if s.Name != nil {
		name = s.Name.Name
	}
	switch name {
	case "_":
		name = ""
	case ".":
		name = "*"
	}
	return l.node(s, ir.Import, name, l.node(s, ir.Str, path))
}

// values declares names with the type and values of a specification, which may be an earlier one that constants repeat.
func (l *lowerer) values(names []*ast.Ident, s *ast.ValueSpec, constant bool) (lowered []*ir.Node) {
	var parts string
	if len(s.Values) == 1 && len(names) > 1 {
		parts = l.temp()
		targets := make([]ast.Expr, len(names))
		for i, name := range names {
			targets[i] = name
		}
		lowered = append(lowered, l.node(s, ir.Declare, parts, l.several(targets, s.Values[0])))
	}
	for i, name := range names {
		declared := l.node(name, ir.Declare, name.Name, nil, l.typeOrNil(s.Type))
		switch {
		case parts != "":
			declared.A = l.node(name, ir.Index, "", l.node(name, ir.Name, parts), l.node(name, ir.Num, strconv.Itoa(i)))
		case i < len(s.Values):
			declared.A = l.valueFor(name, s.Values[i])
		case declared.B != nil:
			declared.A = l.node(name, ir.Literal, "zero", declared.B)
		}
		if constant && declared.A != nil && declared.A.Op != ir.Str {
			declared.A = l.node(name, ir.Constant, name.Name, declared.A)
		}
		lowered = append(lowered, declared)
	}
	return lowered
}

func (l *lowerer) typeDecl(s *ast.TypeSpec) *ir.Node {
	typ := l.expr(s.Type)
	if s.Assign.IsValid() {
		return l.node(s, ir.Declare, s.Name.Name, typ)
	}
	declared := l.node(s, ir.ClassDecl, "")
	if declared.Class = typ.Class; declared.Class == nil {
		declared.Class = &ir.Class{Line: declared.Line, Underlying: typ}
	}
	declared.Class.Name = s.Name.Name
	return declared
}

func (l *lowerer) typeOrNil(typ ast.Expr) *ir.Node {
	if typ == nil {
		return nil
	}
	return l.expr(typ)
}

func (l *lowerer) structType(t *ast.StructType) *ir.Node {
	typ := l.node(t, ir.Type, "struct")
	typ.Class = &ir.Class{Line: typ.Line, Fields: l.fields(t.Fields)}
	for _, field := range typ.Class.Fields {
		if field.Name == "" {
			field.Name, field.Flags = baseName(field.Type), ir.Embedded
		}
	}
	return typ
}

func (l *lowerer) funcType(t *ast.FuncType) *ir.Node {
	typ := l.node(t, ir.Type, "func")
	for _, param := range l.fields(t.Params) {
		typ.List = append(typ.List, param.Type)
	}
	if results := l.fields(t.Results); len(results) > 0 {
		typ.A = results[0].Type
	}
	return typ
}

func (l *lowerer) interfaceType(t *ast.InterfaceType) *ir.Node {
	typ := l.node(t, ir.Type, "interface")
	typ.Class = &ir.Class{Line: typ.Line, Flags: ir.Interface}
	for _, method := range l.fields(t.Methods) {
		if method.Name != "" {
			typ.Class.Methods = append(typ.Class.Methods, &ir.Func{Name: method.Name, Line: method.Line})
		}
	}
	return typ
}

// baseName is the name of a type, without its package, pointer or type arguments.
func baseName(typ *ir.Node) string {
	switch typ.Op {
	case ir.Deref, ir.Index:
		return baseName(typ.A)
	case ir.Name, ir.Attr:
		return typ.Text
	}
	return "_"
}

func (l *lowerer) fields(list *ast.FieldList) (vars []*ir.Var) {
	if list == nil {
		return nil
	}
	for _, field := range list.List {
		v := ir.Var{Line: l.line(field.Pos()), Type: l.expr(field.Type)}
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			v.Gather = ir.RestPositional
		}
		if field.Tag != nil {
			v.Tag, _ = strconv.Unquote(field.Tag.Value)
		}
		for i := range max(1, len(field.Names)) {
			named := v
			if i < len(field.Names) {
				named.Name = field.Names[i].Name
			}
			vars = append(vars, &named)
		}
	}
	return vars
}

func (l *lowerer) function(name string, receiver *ast.FieldList, typ *ast.FuncType, body *ast.BlockStmt) *ir.Func {
	fn := &ir.Func{Name: name, Line: l.line(typ.Pos()), Params: l.fields(receiver)}
	if len(fn.Params) > 0 {
		fn.Receiver = baseName(fn.Params[0].Type)
	}
	fn.Params = append(fn.Params, l.fields(typ.Params)...)
	for _, param := range l.fields(typ.TypeParams) {
		fn.TypeParams = append(fn.TypeParams, param.Name)
	}
	results, branches := l.results, l.branches
	l.results, l.branches = l.fields(typ.Results), 0
	fn.Body = l.list(body, ir.Block, "")
	for _, result := range l.results {
		if result.Name == "_" {
			result.Name = l.temp()
		}
		if result.Name != "" {
			fn.Body.List = append(fn.Body.List, l.node(typ, ir.Declare, result.Name, l.node(typ, ir.Literal, "zero", result.Type)))
		}
	}
	if len(l.results) > 0 {
		fn.Result = l.results[0].Type
	}
	fn.Body.List = append(fn.Body.List, l.statements(body.List)...)
	l.results, l.branches = results, branches
	return fn
}
