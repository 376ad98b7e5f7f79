package eval

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file runs a library's symbol as a hypothesis under test describes it.
//
// A wrapper reaches the Observer only by name, so what its arguments say is kept in that
// name: the quoted grants or else unexplained, then useMark and the symbol. The symbol
// comes last, since the vocabulary looks at how a name ends.

const (
	useMark     = " given to "
	unexplained = "arguments that may open it"
)

// opening matches an option, or its value, by which a guard may let more callers through.
var opening = lazyregexp.New(`(?i)option(al)?$|optional|skip|except|unless|exclu|exempt|ignor|pass_?through|allow|anon|guest|public|white_?list|filter|next|continue|` +
	`lenient|soft|dry|report|mode|enable|disable|required|enforce|auto_?error|^try$|^(only|methods?|paths?|when|if)$|^/|\*`)

// supposedCall reports whether a hypothesis accounts for a library call, and then gives the result its meaning.
func (m *Machine) supposedCall(callee, result *Opaque, args Args) bool {
	use := callee.Name
	if h := m.Profile.Supposed(use); h != nil && (callee.library || m.declared) {
		use = m.spellUse(h, args)
	} else if h != nil {
		return false
	}
	h, _, explained := m.readUse(use)
	if h != nil && h.Effect == framework.Rejects {
		result.Name = use // It may make a wrapper.
	}
	if !explained || !m.InRequest() {
		return false
	}
	_, passes := m.SupposedDemand(use)
	switch {
	case passes == logic.False:
		return false
	case h.Effect != framework.Rejects:
		result.Taint, result.Name, result.needs, result.identity = FromCaller, "", passes, h.Effect == framework.Identifies
	case m.linked:
		// The refusal is an error that is returned, or a promise or response that may go unheeded.
		if !m.structs {
			return false
		}
		result.Taint, result.Name, result.needs = FromCaller, "", passes
	case m.words.Is(framework.Assertion, h.Name) || m.observer.Hinted(h.Name) != "":
		m.raiseUnless(passes, &External{Name: h.Name}, "")
	default:
		// The scan did not take it to raise, so its doubt is about the answer.
		return false
	}
	return true
}

// SupposedAnnotation is the name under which the Observer hears of an annotation that nothing explains.
func (m *Machine) SupposedAnnotation(a *Annotation) string {
	h := m.Profile.Supposed(a.Type)
	if h == nil {
		return a.Type
	}
	if a.Class != nil {
		// What reads the application's own annotation can be seen, so no claim stands in for it.
		return unexplained + useMark + a.Type
	}
	var args Args
	for _, element := range a.Decl.Args {
		args.Named = append(args.Named, Named{element.Text, a.Given(element.Text)})
	}
	return m.spellUse(h, args)
}

// SupposedDemand gives the hypothesis about one use of a symbol, and where the caller satisfies it.
// That is nowhere if the hypothesis does not account for the use.
func (m *Machine) SupposedDemand(use string) (*framework.Hypothesis, logic.Formula) {
	h, grants, explained := m.readUse(use)
	switch {
	case !explained:
		return h, logic.False
	case h.Demands == "":
		return h, m.SignedIn()
	case h.Grant != "":
		grants = []string{h.Grant}
	}
	passes := logic.False
	for i, grant := range grants {
		if held := m.Holds(demanded(h), grant); h.All && i > 0 {
			passes = m.Logic.And(passes, held)
		} else {
			passes = m.Logic.Or(passes, held)
		}
	}
	return h, passes
}

func demanded(h *framework.Hypothesis) AtomKind {
	if h.Demands == framework.DemandsPermission {
		return Permission
	}
	return Role
}

func (m *Machine) readUse(use string) (h *framework.Hypothesis, grants []string, explained bool) {
	symbol, rest := use, ""
	if at := strings.LastIndex(use, useMark); at >= 0 {
		symbol, rest = use[at+len(useMark):], use[:at]
	}
	if h = m.Profile.Supposed(symbol); h == nil {
		return nil, nil, false
	}
	if use == symbol && m.setUpElsewhere(symbol) {
		return h, nil, false
	}
	for rest != "" {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return h, nil, false
		}
		grant, _ := strconv.Unquote(quoted) // It was found as a quoted string.
		grants, rest = append(grants, grant), rest[len(quoted):]
	}
	return h, grants, true
}

// setUpElsewhere reports whether a symbol is a class whose options the interpreter does not see,
// since a subclass or the framework gives them.
func (m *Machine) setUpElsewhere(symbol string) bool {
	return !m.declared && !m.linked && startsUpper(program.SimpleName(symbol))
}

// supposedWrapper names the wrapper that a library makes of its first argument, by what the others say.
func (m *Machine) supposedWrapper(name string, args Args) string {
	h := m.Profile.Supposed(name)
	if h == nil {
		return name
	}
	args.Positional = args.Positional[1:]
	return m.spellUse(h, args)
}

func (m *Machine) spellUse(h *framework.Hypothesis, args Args) string {
	r := useReader{m: m, h: h}
	for i, v := range args.Positional {
		if i < len(args.Positional)-1 || !m.serves(v) {
			r.read("", v, 0)
		}
	}
	for _, n := range args.Named {
		r.read(n.Name, n.Value, 0)
	}
	if r.doubtful || args.Rest != nil {
		return unexplained + useMark + h.Name
	}
	return r.grants + useMark + h.Name
}

// serves reports whether a value is a router or a handler, and not a function that picks requests or hears the outcome.
func (m *Machine) serves(v Value) bool {
	fn := funcOf(v)
	if fn == nil || !m.linked {
		return m.linked && m.Routes(v)
	}
	if m.structs {
		return fn.Decl.Result == nil
	}
	return len(fn.Decl.Params) > 1 && !m.words.Is(framework.Failure, fn.Decl.Params[0].Name)
}

// A useReader takes the grants from the arguments of one use, and notes any that could switch the guard off.
type useReader struct {
	m        *Machine
	h        *framework.Hypothesis
	doubtful bool
	grants   string
}

func (r *useReader) read(key string, v Value, depth int) {
	const deepest = 3
	m := r.m
	if r.doubtful = r.doubtful || depth > deepest || opening().MatchString(key); r.doubtful {
		return
	}
	kind := m.grantKind(key)
	if kind != Trait && (r.h.Demands == "" || kind != demanded(r.h)) {
		r.doubtful = true // The use asks for something that the hypothesis does not speak of.
		return
	}
	names := r.h.Demands != "" && r.h.Grant == "" && (key == "" || key == "value" || kind != Trait)
	if label, constant := m.Label(v); constant && names && label != "" {
		r.grants += fmt.Sprintf("%q", label)
		r.doubtful = opening().MatchString(label) && !strings.ContainsAny(label, ":.")
		return
	} else if constant {
		r.doubtful = opening().MatchString(label) || r.h.All && (strings.EqualFold(label, "or") || strings.EqualFold(label, "any"))
		return
	}
	if m.isExchange(v) || m.mayBeMarked(v, contextMark) || m.taintOf(v, 0)&(FromCaller|FromCredential) != 0 {
		return
	}
	switch v := v.(type) {
	case *List:
		for _, item := range v.Items {
			r.read(key, item.Value, depth+1)
		}
	case *Map:
		r.doubtful = v.Rest != nil
		for i, entry := range v.entries.keys {
			name, _ := m.Label(entry)
			r.read(name, v.entries.values[i], depth+1)
		}
	case *Object:
		for i, field := range v.fields.keys {
			r.read(field, v.fields.values[i], depth+1)
		}
	case *pointer:
		r.read(key, v.load(), depth+1)
	case Nil, *Opaque, *External:
		// A value that is not known may be a secret or a store, but it may not stand for the grants or for all the options.
		_, absent := v.(Nil)
		r.doubtful = names || key == "" && !absent && m.taintOf(v, 0)&FromRequest == 0
	default:
		// A flag, a function or a choice.
		r.doubtful = true
	}
}
