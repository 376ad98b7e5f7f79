package ruby

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func (s *scope) expr(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "identifier":
		return s.identifier(n, n.Text())
	case "self":
		return n.IR(ir.This, "")
	case "instance_variable", "class_variable", "global_variable":
		return n.IR(ir.Attr, n.Text(), n.IR(ir.This, ""))
	case "constant":
		return n.IR(ir.Type, n.Text())
	case "scope_resolution":
		return n.IR(ir.Attr, cmp.Or(n.Field("name").Text(), "?"), s.namespace(n))
	case "call", "super":
		return s.call(n)
	case "yield":
		return send(n, n.IR(ir.Name, ir.BlockArgument), "call", s.arguments(n.Child("argument_list"))...)
	case "element_reference":
		return send(n, s.expr(n.Field("object")), "[]", s.arguments(n)...)
	case "binary":
		return s.binary(n)
	case "unary":
		return s.unary(n)
	case "assignment":
		if left := n.Field("left"); left.Kind() == "identifier" {
			s.assigned(left)
		}
		return s.assign(n.Field("left"), s.expr(n.Field("right")))
	case "operator_assignment":
		return s.update(n)
	case "lambda":
		return s.closure(n.Field("body"), n.Field("parameters"), 0)
	case "class", "module", "singleton_class":
		return s.class(n)
	case "method", "singleton_method":
		return s.def(n)
	case "alias":
		name := func(role string) *ir.Node { return n.IR(ir.Str, strings.TrimPrefix(n.Field(role).Text(), ":")) }
		return send(n, n.IR(ir.This, ""), "alias_method", name("name"), name("alias"))
	}
	if lowered := s.control(n); lowered != nil {
		return lowered
	}
	return s.literal(n)
}

func send(n syntax.Node, receiver *ir.Node, name string, args ...*ir.Node) *ir.Node {
	call := n.IR(ir.Call, "", n.IR(ir.Attr, cmp.Or(name, "call"), receiver))
	call.List = args
	return call
}

func isNil(n syntax.Node, value *ir.Node) *ir.Node {
	return n.IR(ir.Binary, "==", value, n.IR(ir.Nil, ""))
}

func number(n syntax.Node, value int) *ir.Node { return n.IR(ir.Num, strconv.Itoa(value)) }

// listed is the elements that a splat gives.
func listed(n syntax.Node, value *ir.Node) *ir.Node { return n.IR(ir.Unary, "*", value) }

func (s *scope) call(n syntax.Node) *ir.Node {
	method, block := n.Field("method"), n.Field("block")
	name, bare := method.Text(), !n.Field("receiver").Exists()
	if bare && name == "lambda" && block.Exists() {
		return s.closure(block, block.Field("parameters"), 0)
	}
	if n.Kind() == "super" || method.Kind() == "super" {
		call := n.IR(ir.Call, "", n.IR(ir.Super, ""))
		if call.List = s.argumentsOf(n); !n.Field("arguments").Exists() {
			call.List = append(s.forwarded(n), call.List...)
		}
		if s.method() != nil && !slices.ContainsFunc(call.List, func(arg *ir.Node) bool { return arg.Op == ir.Keyword }) {
			call.List = append(call.List, n.IR(ir.Keyword, ir.BlockArgument, n.IR(ir.Name, ir.BlockArgument)))
		}
		return call
	}
	if bare && name == "block_given?" {
		return s.identifier(n, name)
	}
	return s.navigate(n, func(receiver *ir.Node) *ir.Node {
		args := s.argumentsOf(n)
		if bare && (name == "raise" || name == "fail") && (len(args) == 0 || args[0].Op != ir.Spread) {
			return n.IR(ir.Throw, "", args[:min(1, len(args))]...)
		}
		return send(n, receiver, name, args...)
	})
}

// navigate lowers a call's receiver and has use make the call, which &. leaves out for nil.
func (s *scope) navigate(n syntax.Node, use func(receiver *ir.Node) *ir.Node) *ir.Node {
	receiver := cmp.Or(n.Field("receiver").Maybe(s.expr), n.IR(ir.This, ""))
	if n.Field("operator").Text() != "&." {
		return use(receiver)
	}
	held := s.temporary(n)
	return n.IR(ir.Choose, "", isNil(n, n.IR(ir.Assign, "", held, receiver)), n.IR(ir.Nil, ""), use(held))
}

func (s *scope) argumentsOf(call syntax.Node) []*ir.Node {
	args := s.arguments(call.Field("arguments"))
	if block := call.Field("block"); block.Exists() {
		args = append(args, block.IR(ir.Keyword, ir.BlockArgument, s.closure(block, block.Field("parameters"), ir.Lexical)))
	}
	return args
}

// arguments lowers a list of arguments or elements. Those with names become one Mapping.
func (s *scope) arguments(list syntax.Node) (args []*ir.Node) {
	var named *ir.Node
	for _, n := range list.Named() {
		switch n.Kind() {
		case "pair", "hash_splat_argument":
			if named == nil {
				named = n.IR(ir.Mapping, ir.NamedArguments)
				args = append(args, named)
			}
			named.List = append(named.List, s.entry(n))
		case "splat_argument":
			args = append(args, n.IR(ir.Spread, "", listed(n, s.operand(n, restName))))
		case "forward_argument":
			args = append(args, n.IR(ir.Spread, "", n.IR(ir.Name, restName)), n.IR(ir.Keyword, ir.BlockArgument, n.IR(ir.Name, ir.BlockArgument)))
		case "block_argument":
			args = append(args, n.IR(ir.Keyword, ir.BlockArgument, send(n, s.operand(n, ir.BlockArgument), "to_proc")))
		case "heredoc_body":
		default:
			if n.Role() != "object" {
				args = append(args, s.expr(n))
			}
		}
	}
	return args
}

// operand is what follows a star or an ampersand, or else the unnamed parameter that it hands on.
func (s *scope) operand(n syntax.Node, unnamed string) *ir.Node {
	return cmp.Or(n.First().Maybe(s.expr), n.IR(ir.Name, unnamed))
}

func (s *scope) entry(n syntax.Node) *ir.Node {
	if n.Kind() != "pair" {
		return n.IR(ir.SpreadMap, "", s.operand(n, optionsName))
	}
	key := n.Field("key")
	if !n.Field("value").Exists() {
		return n.IR(ir.Pair, "", s.expr(key), s.identifier(n, key.Text()))
	}
	return n.IR(ir.Pair, "", s.expr(key), s.expr(n.Field("value")))
}

func (s *scope) binary(n syntax.Node) *ir.Node {
	left, right := s.expr(n.Field("left")), s.expr(n.Field("right"))
	switch operator := n.Field("operator").Text(); operator {
	case "&&", "and":
		return n.IR(ir.And, "", left, right)
	case "||", "or":
		return n.IR(ir.Or, "", left, right)
	case "!=":
		return n.IR(ir.Not, "", send(n, left, "==", right))
	case "!~":
		return n.IR(ir.Not, "", send(n, left, "=~", right))
	default:
		return send(n, left, operator, right)
	}
}

func (s *scope) unary(n syntax.Node) *ir.Node {
	operand := s.expr(n.Field("operand"))
	switch operator := n.Field("operator").Text(); operator {
	case "!", "not":
		return n.IR(ir.Not, "", operand)
	case "defined?":
		return n.IR(ir.Found, "", operand)
	case "-", "~":
		return n.IR(ir.Unary, operator, operand)
	}
	return operand
}

func (s *scope) literal(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "nil":
		return n.IR(ir.Nil, "")
	case "true", "false":
		return n.IR(ir.Bool, n.Kind())
	case "integer", "float":
		return n.IR(ir.Num, n.Text())
	case "simple_symbol", "hash_key_symbol":
		name := strings.TrimPrefix(n.Text(), ":")
		return n.IR(ir.Constant, cmp.Or(name, "?"), n.IR(ir.Str, name))
	case "string", "bare_string", "bare_symbol", "delimited_symbol":
		return s.text(n)
	case "chained_string":
		return n.IRList(ir.Template, n.Map(s.expr)...)
	case "regex":
		source := s.text(n)
		if flags := n.Text()[strings.LastIndexAny(n.Text(), "/})]!|")+1:]; strings.Contains(flags, "x") {
			source = n.IR(ir.Opaque, "")
		} else if strings.Contains(flags, "i") {
			source = n.IRList(ir.Template, n.IR(ir.Str, "(?i)"), source)
		}
		return send(n, n.IR(ir.Type, "Regexp"), "new", source)
	case "array", "string_array", "symbol_array", "right_assignment_list":
		return n.IRList(ir.Sequence, slices.DeleteFunc(s.arguments(n), func(element *ir.Node) bool { return element.Op == ir.Keyword })...)
	case "splat_argument":
		return listed(n, s.operand(n, restName))
	case "hash":
		return n.IRList(ir.Mapping, n.Map(s.entry)...)
	case "range":
		bound := func(role string) *ir.Node { return cmp.Or(n.Field(role).Maybe(s.expr), n.IR(ir.Nil, "")) }
		return send(n, n.IR(ir.Type, "Range"), "new", bound("begin"), bound("end"), n.IR(ir.Bool, strconv.FormatBool(n.Field("operator").Text() == "...")))
	}
	return n.IR(ir.Opaque, "")
}

var singleQuoted = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

func (s *scope) text(n syntax.Node) *ir.Node {
	var parts []*ir.Node
	for _, part := range n.Named() {
		piece := part.Text()
		if part.Kind() == "interpolation" {
			parts = append(parts, send(part, s.expr(part), "to_s"))
			continue
		}
		if part.Kind() == "escape_sequence" && n.Kind() != "regex" {
			piece = syntax.Unescape(piece)
		} else if strings.HasPrefix(n.Text(), "'") {
			piece = singleQuoted.Replace(piece)
		}
		if last := len(parts) - 1; last >= 0 && parts[last].Op == ir.Str {
			parts[last].Text += piece
		} else {
			parts = append(parts, n.IR(ir.Str, piece))
		}
	}
	switch {
	case len(parts) == 0:
		return n.IR(ir.Str, "")
	case len(parts) == 1 && parts[0].Op == ir.Str:
		return parts[0]
	}
	return n.IRList(ir.Template, parts...)
}
