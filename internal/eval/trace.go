package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file follows what goes into the log records and answers of a request. Only an audit asks for it.

// maxFields and fieldDepth bound how much of one value is taken apart.
const maxFields, fieldDepth = 200, 4

// A Trace follows the values that scanned code puts together during one request.
type Trace struct {
	// logged is told of each log record, and guessed of each new atom.
	logged  func([]Field)
	guessed func(logic.Atom)
	// Saying holds the arguments of the innermost call of scanned code that is in progress.
	Saying []Field

	// made holds what went into each text, library object and error.
	made map[Value][]Field
	// callees holds the name of the call that made each value of a chain, such as a logger with more fields.
	callees map[Value]string
	// context holds the fields that a library adds to every later record.
	context []Field
}

// NewTrace returns a Trace that tells of each log record and each new atom.
func NewTrace(logged func([]Field), guessed func(logic.Atom)) *Trace {
	return &Trace{logged: logged, guessed: guessed, made: map[Value][]Field{}, callees: map[Value]string{}}
}

// A Field is one of the plain values that a larger one is made of.
type Field struct {
	When logic.Formula
	// Key is the name that the value is given, if any.
	Key string
	// Text is a constant, with a Hole for each part that is a Field of its own. Source is set instead for an unknown value.
	Text   string
	Source *Opaque
	// Masked is true of a value that has been hashed or redacted.
	Masked bool
}

// IsCaller reports whether the value is the caller, or what was loaded for them, rather than one attribute.
func (o *Opaque) IsCaller() bool { return o.Taint == FromCaller && (o.identity || o.Name == "") }

// Carried reports whether the value came in a header, a cookie or the session.
func (o *Opaque) Carried() bool { return o.carried }

// placeholder matches what stands for a value in a format, with the word that names it.
var placeholder = lazyregexp.New(`(?:([A-Za-z_][\w.-]*)["']?\s*[=:]\s*["'\[]?)?(?:\{\w*\}|%[-+#0-9.]*[a-zA-Z]|\x00)`)

// keyWord matches a text that may be the key of the argument that follows it.
var keyWord = lazyregexp.New(`^[a-z][\w.-]*$`)

// Fields takes arguments apart. A value is named by its keyword, by the format before it, or by a single word before it.
func (m *Machine) Fields(args Args) (fields []Field) {
	var keys []string
	for i, v := range args.Positional {
		text, _ := v.(string)
		switch {
		case len(keys) > 0:
			fields, keys = append(fields, m.fieldsOfValue(v, keys[0], logic.True, 0)...), keys[1:]
			continue
		case keyWord().MatchString(text) && i+1 < len(args.Positional) && isPlain(args.At(i+1)):
			keys = []string{text}
			continue
		}
		keys, fields = keysIn(text), append(fields, m.fieldsOfValue(v, "", logic.True, 0)...)
	}
	for _, n := range args.Named {
		fields = append(fields, m.fieldsOfValue(n.Value, n.Name, logic.True, 0)...)
	}
	if args.Rest != nil {
		fields = append(fields, Field{When: logic.True, Source: args.Rest})
	}
	return fields
}

func isPlain(v Value) bool { return kindOf(v) != "map" }

func keysIn(format string) (keys []string) {
	for _, match := range placeholder().FindAllStringSubmatch(format, -1) {
		keys = append(keys, match[1])
	}
	return keys
}

func (m *Machine) fieldsOfValue(v Value, key string, when logic.Formula, depth int) (fields []Field) {
	add := func(part Value, key string, condition logic.Formula, depth int) {
		if both := m.Logic.And(when, condition); len(fields) < maxFields && m.Logic.Meets(m.pc, both) {
			fields = append(fields, m.fieldsOfValue(part, key, both, depth)...)
		}
	}
	made, traced := m.Trace.made[v]
	for _, field := range made {
		field.When, field.Key = m.Logic.And(when, field.When), cmp.Or(field.Key, key)
		fields = append(fields, field)
	}
	if label, constant := m.Label(v); constant {
		return []Field{{When: when, Key: key, Text: label}}
	} else if depth > fieldDepth {
		return nil
	}
	switch v := v.(type) {
	case Nil:
		return []Field{{When: when, Key: key}}
	case Bool:
		add("true", key, logic.Formula(v), depth)
		add("false", key, m.Logic.Not(logic.Formula(v)), depth)
	case *Choice:
		for _, alt := range v.Alts {
			add(alt.Value, key, alt.When, depth)
		}
	case *List:
		for _, item := range v.Items {
			add(item.Value, key, item.When, depth+1)
		}
	case many:
		add(v.element, key, logic.True, depth)
	case *pointer:
		add(v.load(), key, logic.True, depth+1)
	case *Map:
		for i, name := range v.entries.keys {
			label, _ := m.Label(name)
			add(v.entries.values[i], cmp.Or(label, key), logic.True, depth+1)
		}
		if v.Rest != nil {
			add(v.Rest, key, logic.True, depth)
		}
	case *Object:
		if v.fields.epoch != m.epoch && !m.isFailure(v) || m.isExchange(v) || m.marked(v, contextMark) || traced && v.Class.Library() {
			break
		}
		for i, name := range v.fields.keys {
			if v.Class.Library() || name == sourceField {
				name = key
			}
			add(v.fields.values[i], name, logic.True, depth+1)
		}
	case *Opaque, *External:
		if o, _ := asOpaque(v); !traced {
			return []Field{{When: when, Key: key, Source: o}}
		}
	}
	return fields
}

// traceText notes what a text with holes was made from.
func (m *Machine) traceText(o *Opaque, from []Value) {
	parts := m.Fields(With(m.NewList(from...)))
	parts = slices.DeleteFunc(parts, func(f Field) bool { return f.Source == nil && strings.Contains(o.Text, f.Text) })
	if keys := keysIn(o.Text); len(keys) == len(parts) {
		for i := range parts {
			parts[i].Key = cmp.Or(parts[i].Key, keys[i])
		}
	}
	m.Trace.remember(o, append(parts, Field{When: logic.True, Text: o.Text}))
}

func (t *Trace) remember(v Value, fields []Field) { t.made[v] = fields[:min(len(fields), maxFields)] }

// tracing reports whether the running code is scanned code in a request that is traced.
func (m *Machine) tracing() bool {
	return m.Trace != nil && m.pc != logic.False && !m.frame.scope.file.Library
}

// traceCall makes a call of scanned code, and notes what it logs or puts into its result.
func (m *Machine) traceCall(n *ir.Node, target Value, args Args, call func() Value) Value {
	t, resolved, written := m.Trace, cmp.Or(m.Trace.callees[target], NameOf(target)), n.A.Text
	if n.A.Op == ir.Attr {
		resolved, written = resolved+"."+written, n.A.A.Text+"."+written
	}
	unseen := m.isUnseen(target, n.A.Text)
	is := func(word framework.Word) bool { return m.words.Is(word, resolved) || m.words.Is(word, written) }
	given := m.Fields(args)
	switch {
	case !unseen || len(given) == 0:
	case is(framework.LogCall):
		t.logged(slices.Concat(t.context, t.made[target], given))
	case is(framework.LogContext):
		for _, field := range given {
			field.When = m.Logic.And(field.When, m.pc)
			t.context = append(t.context, field)
		}
	}
	m.mayFindNothing(resolved)
	outer := t.Saying
	t.Saying = given
	result := call()
	t.Saying = outer
	switch made := result.(type) {
	case *Object:
		if made.Class.Library() && made.fields.epoch == m.epoch && !m.isExchange(made) || kindOf(target) == "class" {
			t.remember(made, slices.Concat(t.made[target], given))
		}
	case *Opaque:
		if _, traced := t.made[made]; traced || result == target || slices.Contains(args.Positional, result) || made.Site != m.Site() && made.owner == nil {
			break
		}
		if is(framework.Masking) {
			t.remember(made, []Field{{When: logic.True, Source: made, Masked: true}})
		} else if receiver := t.made[target]; is(framework.Carrying) || unseen && is(framework.Utility) && len(given) > 0 {
			if o, ok := target.(*Opaque); ok && receiver == nil && o.Taint&^FromSetup != 0 && n.A.Op == ir.Attr {
				receiver = []Field{{When: logic.True, Source: o}}
			}
			if fields := slices.Concat(receiver, given); len(fields) > 0 {
				t.remember(made, fields)
				t.callees[made] = resolved
			}
		} else if len(receiver) == 1 && receiver[0].Masked {
			t.remember(made, receiver)
		} else if key, named := args.At(0).(string); named && m.words.Is(framework.Selector, n.A.Text) && len(args.Positional) < 3 {
			entry := made.blank() // An entry that is read by its key is known by that.
			entry.Name = key
			t.remember(made, []Field{{When: logic.True, Source: entry}})
		}
	}
	return result
}

// isUnseen reports whether a callee, or a member of its owner, is neither scanned nor summarised.
func (m *Machine) isUnseen(target Value, member string) bool {
	switch target := target.(type) {
	case nil, Nil, *Builtin:
		return true
	case *Module:
		found := m.lookup(target, member)
		if fn, ok := found.(*Func); ok {
			return m.onlyLogs(fn)
		}
		return target.Library && (found == missing{} || IsUnknown(found))
	}
	return IsUnknown(target)
}

// traceNew notes what scanned code made an object from.
func (m *Machine) traceNew(made Value, args Args) Value {
	if _, isObject := made.(*Object); m.tracing() && (isObject || IsUnknown(made)) {
		m.Trace.remember(made, m.Fields(args))
	}
	return made
}

// mayFindNothing lets a library's lookup raise the error by which it says that a record does not exist.
func (m *Machine) mayFindNothing(name string) {
	for _, lookup := range m.Profile.Lookups {
		if strings.HasSuffix(name, lookup.Suffix) {
			m.raiseUnless(m.Fresh(Data, "the record exists"), m.Call(m.Symbol(lookup.Raises), Args{}), "")
			return
		}
	}
}

// RunsIn reports whether the scanned code that is running stands in the body of a function. A method of the caller counts as part of the code that calls it.
func (m *Machine) RunsIn(body *Func) bool {
	for f := m.frame; f != nil; f = f.parent {
		fn, receiver := f.scope.fn, f.scope.this
		if fn != nil && fn.Decl.Receiver != "" && len(fn.Decl.Params) > 0 {
			receiver = m.name(f.scope, fn.Decl.Params[0].Name)
		}
		if f.scope.file.Library || receiver != nil && m.taintOf(receiver, 0) == FromCaller {
			continue
		}
		for ; fn != nil; fn = fn.scope.fn {
			if fn.Decl == body.Decl {
				return true
			}
		}
		break
	}
	return false
}

// Blank makes a class with one method that has no annotations and does nothing, as if it stood beside another class.
func (m *Machine) Blank(beside *Class) *Func {
	decl := &ir.Class{Name: "Unlisted", Line: beside.Decl.Line, Methods: []*ir.Func{{Name: "unlisted", Line: beside.Decl.Line, Body: &ir.Node{Op: ir.Block}}}}
	return m.newDeclared(decl, beside.scope.parent, newTable[string](m)).Methods()[0]
}
