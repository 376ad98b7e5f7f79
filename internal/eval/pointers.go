package eval

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A pointer leads to a variable or field. A pointer to a struct is the *Object itself.
type pointer struct {
	name  string
	load  func() Value
	store func(Value)
}

// sourceField holds the unknown value that a library has filled a struct from.
const sourceField = "#source"

func (m *Machine) address(target *ir.Node) Value {
	p, scope := &pointer{name: target.Text}, m.frame.scope
	switch holder := scope.holder(target.Text); {
	case target.Op == ir.Name && holder != nil:
		p.load = func() Value { return m.name(holder, p.name) }
		p.store = func(v Value) { holder.vars.set(m, p.name, v) }
	case target.Op == ir.Attr:
		owner := m.Eval(target.A)
		p.load = func() Value { return m.Attr(owner, p.name) }
		p.store = func(v Value) { m.SetAttr(owner, p.name, v) }
	default:
		cell := newTable[string](m)
		cell.put(m, "", m.Eval(target))
		p.load = func() Value { return cell.get(m, "") }
		p.store = func(v Value) { cell.set(m, "", v) }
	}
	held := p.load()
	m.share(held)
	if o, ok := held.(*Object); ok && o.Constant == "" {
		return o
	}
	return p
}

func (m *Machine) deref(v Value) Value {
	return m.eachPresent(v, func(v Value) Value {
		if o, ok := v.(*Object); ok && o.Constant == "" {
			return m.copyStruct(o)
		}
		return v
	})
}

func (m *Machine) storeThrough(target, v Value) {
	m.Each(target, func(target Value) Value {
		switch target := target.(type) {
		case *pointer:
			target.store(v)
		case *Object:
			m.Each(v, func(v Value) Value {
				if from, ok := v.(*Object); ok {
					for _, name := range from.fields.keys {
						target.fields.set(m, name, from.fields.get(m, name))
					}
				} else if source, ok := v.(*Opaque); ok {
					m.fill(target, source)
				}
				return Nil{}
			})
		}
		return Nil{}
	})
}

// fill notes that a library has stored what it read in one of its arguments. In set-up code that
// is the application's settings, whose defaults stay.
func (m *Machine) fill(target Value, source *Opaque) {
	m.Each(target, func(target Value) Value {
		switch target := target.(type) {
		case *Object:
			if target.Constant != "" || target.Class.Library() && !target.Class.Unseen || target.fields.epoch != m.epoch {
				break
			}
			if !m.InRequest() {
				source = m.Unknown("")
			}
			target.fields.set(m, sourceField, source)
			target.taint |= source.Taint &^ FromSetup
			for _, field := range target.fields.values {
				if inner, ok := field.(*Object); ok && !m.InRequest() && inner.fields.find(sourceField) < 0 {
					m.fill(inner, source)
				}
			}
		case *Map:
			if target.entries.epoch == m.epoch {
				target.Rest = source
			}
		case *pointer:
			switch old, isMap := target.load().(*Map); {
			case isMap:
				m.fill(old, source)
			case source.Taint&FromCaller != 0 && (m.grantKind(target.name) != Trait || m.words.Is(framework.Flag, target.name)), !source.identity:
				target.store(source.attr(target.name))
			default:
				target.store(source)
			}
		}
		return Nil{}
	})
}

var tagEntry = lazyregexp.New(`([\w-]+):"((?:[^"\\]|\\.)*)"`)

// configuredField is the value of a setting that set-up code has had a library read: the one that is given, or its default.
func (m *Machine) configuredField(parent *Opaque, field *ir.Var, s shape) Value {
	names, fallback := []string{field.Name}, Value(Nil{})
	for _, entry := range tagEntry().FindAllStringSubmatch(field.Tag, -1) {
		if name, _, _ := strings.Cut(entry[2], ","); m.words.Is(framework.TagName, entry[1]) && name != "" {
			names = append([]string{name}, names...)
		} else if m.words.Is(framework.TagDefault, entry[1]) {
			fallback = entry[2]
		}
	}
	if s.fields != nil {
		section := m.NewObject(s.named)
		section.fields.put(m, sourceField, parent.derive(names[0]))
		return section
	}
	if s.node == nil || m.kind(s) == "" || m.kind(s) == "map" || m.Configured == nil {
		return m.Unknown(parent.derive(field.Name).Name)
	}
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = parent.derive(name).Name
	}
	text, isText := m.Configured(keys, fallback).(string)
	switch kind := m.kind(s); {
	case !isText:
		return m.Configured(keys, fallback)
	case kind == "bool":
		on, _ := strconv.ParseBool(text)
		return BoolOf(on || m.meansOn(text))
	case kind == "number":
		return cmp.Or(toNumber(m, With(text)), Value(m.Unknown(keys[0])))
	case kind == "list":
		return split(m, With(text, ","))
	}
	return text
}
