// Package python lowers Python source to IR.
package python

import (
	"bytes"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Language is the Python front end.
var Language = &lang.Language{
	Name:      "python",
	Extension: ".py",
	Lower:     lower,
	Supplied:  supplied,
	Comments:  `(#[^\n]*|(?m:^)[ \t]*(?:"""(?s:.*?)"""|'''(?s:.*?)'''))|"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`,
	ModuleFiles: func(module string) []string {
		dir := strings.ReplaceAll(module, ".", "/")
		return []string{dir + "/__init__.py", dir + ".py"}
	},
	Protocol: lang.Protocol{
		Prelude: "builtins", Main: "__main__", Init: "__init__", Call: "__call__",
		GetItem: "__getitem__", SetItem: "__setitem__", Contains: "__contains__", Missing: "__getattr__",
		Truth: "__bool__", Length: "__len__", Equals: "__eq__", Declined: "builtins.NotImplemented",
		True: "True", False: "False", NumericBools: true, Abstract: abstractTypes(),
		Name: "__name__", Module: "__module__", File: "__file__", Folder: "__path__", Class: "__class__", Exports: "__all__",
		MissingKey: "builtins.KeyError", MissingAttribute: "builtins.AttributeError", MissingModule: "builtins.ModuleNotFoundError",
		Kinds: map[string]string{
			"str": "string", "int": "number", "float": "number", "bool": "bool", "dict": "map", "type": "class",
			"list": "list", "tuple": "list", "set": "list", "frozenset": "list",
		},
		Accessors: []string{"setter", "deleter"},
		CatchAll:  []string{"builtins.Exception", "builtins.BaseException"},
		Operators: map[string]string{"&": "__and__", "|": "__or__", "~": "__invert__", "+": "__add__", "/": "__truediv__", "==": "__eq__"},
	},
}

func abstractTypes() map[string]lang.AbstractType {
	collections, list, mapping := []string{"string", "list", "map"}, []string{"list"}, []string{"map"}
	types := map[string]lang.AbstractType{}
	for name, typ := range map[string]lang.AbstractType{
		"Iterable": {Kinds: collections, Method: "__iter__"}, "Sized": {Kinds: collections, Method: "__len__"},
		"Container": {Kinds: collections, Method: "__contains__"}, "Collection": {Kinds: collections, Method: "__len__"},
		"Callable": {Kinds: []string{"function", "class"}, Method: "__call__"},
		"Sequence": {Kinds: []string{"string", "list"}}, "MutableSequence": {Kinds: list}, "List": {Kinds: list}, "Tuple": {Kinds: list},
		"Set": {Kinds: list}, "MutableSet": {Kinds: list}, "Mapping": {Kinds: mapping}, "MutableMapping": {Kinds: mapping}, "Dict": {Kinds: mapping},
	} {
		types["collections.abc."+name], types["typing."+name] = typ, typ
	}
	for _, name := range []string{"Number", "Real", "Integral"} {
		types["numbers."+name] = lang.AbstractType{Kinds: []string{"number", "bool"}}
	}
	return types
}

// storeInType is the start of an assignment to a member of a value's class, which the grammar takes for a type alias.
var storeInType = lazyregexp.New(`^type(\(.*\)[.\[].*=)`)

// bareExcept is a list of exceptions without parentheses, which is newer than the grammar.
var bareExcept = lazyregexp.New(`^(except\*? +)([\w.]+(?: *, *[\w.]+)+) *:`)

func parenthesise(text []byte) []byte {
	mended := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		if code := bytes.TrimLeft(line, " \t"); bytes.HasPrefix(code, []byte("except")) {
			mended, line = append(mended, line[:len(line)-len(code)]...), bareExcept().ReplaceAll(code, []byte("$1($2):"))
		} else if bytes.HasPrefix(code, []byte("type(")) {
			mended, line = append(mended, line[:len(line)-len(code)]...), storeInType().ReplaceAll(code, []byte("(type)$1"))
		}
		mended = append(mended, line...)
	}
	return mended
}

func lower(path string, text []byte) (*ir.File, error) {
	file := &ir.File{Path: path}
	err := syntax.Python().Parse(parenthesise(text), func(root syntax.Node) {
		file.Broken = root.ErrorLines()
		file.Body = block(root).List
	})
	return file, err
}

// block keeps the statements inside a stretch that did not parse. A definition just
// after such a stretch is damaged, since the stretch may have been its decorator, and
// so is one just before it, since the stretch may have been the rest of its body.
func block(n syntax.Node) *ir.Node {
	lowered := n.IRList(ir.Block)
	damaged := false
	for _, child := range n.Named() {
		defines := strings.HasSuffix(child.Kind(), "_definition")
		if count := len(lowered.List); count > 0 && child.HasError() && !defines {
			damage(lowered.List[count-1])
		}
		if child.Kind() == syntax.ErrorKind {
			lowered.List = append(lowered.List, child.IR(ir.Broken, ""))
			lowered.List = append(lowered.List, block(child).List...)
			damaged = true
			continue
		}
		s := stmt(child)
		if s == nil {
			continue
		}
		if damaged || n.Kind() == syntax.ErrorKind {
			damage(s)
		}
		if child.HasError() && !defines {
			lowered.List = append(lowered.List, child.IR(ir.Broken, ""))
		}
		lowered.List, damaged = append(lowered.List, s), false
	}
	return lowered
}

func damage(n *ir.Node) {
	switch n.Op {
	case ir.FuncDecl:
		n.Func.Flags |= ir.Damaged
	case ir.ClassDecl:
		n.Class.Flags |= ir.Damaged
	}
}
