package eval

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file runs a library's symbol as a hypothesis under test describes it.
//
// A wrapper reaches the Observer only by name, so what its arguments say is kept in that
// name: the symbol, useMark, and the quoted grants, or else unexplained.

const (
	useMark     = " given "
	unexplained = "arguments that may open it"
)

// opening matches an option, or its value, by which a guard may let more callers through.
var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)option(al)?$|optional|skip|except|unless|exclu|exempt|ignor|pass_?through|allow|anon|guest|public|white_?list|filter|next|continue|` +
		`lenient|soft|dry|report|mode|enable|disable|required|enforce|auto_?error|^try$|^(only|methods?|paths?|when|if)$|^/|\*`)
})

// supposedCall reports whether a hypothesis accounts for a library call, and then gives the result its meaning.
func (m *Machine) supposedCall(callee, result *Opaque, args Args) bool {
	use := callee.Name
	if h := m.Profile.Supposed(use); h != nil && (callee.library || m.declared) {
		use = m.spellUse(h, args)
	} else if h != nil {
		return false
	}
	h, _, explained := m.readUse(use)
	if h != nil && !m.InRequest() {
		result.Name = use // It makes a wrapper.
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
	default:
		m.raiseUnless(passes, &External{Name: h.Name}, "")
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
		return a.Type + useMark + unexplained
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
	kind, passes := Role, logic.False
	if h.Demands == framework.DemandsPermission {
		kind = Permission
	}
	for i, grant := range grants {
		if held := m.Holds(kind, grant); h.All && i > 0 {
			passes = m.Logic.And(passes, held)
		} else {
			passes = m.Logic.Or(passes, held)
		}
	}
	return h, passes
}

func (m *Machine) readUse(use string) (h *framework.Hypothesis, grants []string, explained bool) {
	symbol, rest, _ := strings.Cut(use, useMark)
	if h = m.Profile.Supposed(symbol); h == nil {
		return nil, nil, false
	}
	for rest != "" {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			// This also holds for whatever a method of the wrapper makes, which may exempt some requests.
			return h, nil, false
		}
		grant, _ := strconv.Unquote(quoted) // It was found as a quoted string.
		grants, rest = append(grants, grant), rest[len(quoted):]
	}
	return h, grants, true
}

func (m *Machine) spellUse(h *framework.Hypothesis, args Args) string {
	r := useReader{m: m, wantsGrants: h.Demands != "" && h.Grant == ""}
	for i, v := range args.Positional {
		if i < len(args.Positional)-1 || !m.serves(v) {
			r.read("", v, 0)
		}
	}
	for _, n := range args.Named {
		r.read(n.Name, n.Value, 0)
	}
	if r.doubtful || args.Rest != nil {
		return h.Name + useMark + unexplained
	}
	return h.Name + useMark + r.grants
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
	m                     *Machine
	wantsGrants, doubtful bool
	grants                string
}

func (r *useReader) read(key string, v Value, depth int) {
	const deepest = 3
	m := r.m
	if r.doubtful = r.doubtful || depth > deepest || opening().MatchString(key); r.doubtful {
		return
	}
	names := r.wantsGrants && (key == "" || key == "value" || m.grantKind(key) != Trait)
	if label, constant := m.Label(v); constant && names && label != "" {
		r.grants += fmt.Sprintf("%q", label)
		r.doubtful = opening().MatchString(label) && !strings.ContainsAny(label, ":.")
		return
	} else if constant {
		r.doubtful = opening().MatchString(label)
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
		r.doubtful = names || key == "" && !absent && !m.InRequest()
	default:
		// A flag, a function or a choice.
		r.doubtful = true
	}
}
