package eval

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
)

func textPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"toText": each(toText),
		"isText": each(func(_ *Machine, a Args) Value { return BoolOf(isText(a.arg(0))) }),
		// rooted puts a slash in front of a path that is known to lack one.
		"rooted": each(func(m *Machine, a Args) Value {
			if text := m.TextOf(a.arg(0)); !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, Hole) {
				return m.concat("/", a.arg(0))
			}
			return a.arg(0)
		}),
		// knownStart and knownEnd are a text up to its first unknown part, and after its last.
		"knownStart": each(func(m *Machine, a Args) Value { return strings.Split(m.TextOf(a.arg(0)), Hole)[0] }),
		"knownEnd": each(func(m *Machine, a Args) Value {
			text := m.TextOf(a.arg(0))
			return text[strings.LastIndex(text, Hole)+1:]
		}),
		"toBoolean": each(func(m *Machine, a Args) Value {
			if _, unknown := a.At(0).(*Opaque); unknown || kindOf(a.At(0)) == "bool" {
				return a.At(0)
			}
			return m.runPrimitive("equalsIgnoreCase", With(a.arg(0), "true"))
		}),
		"toNumber":     each(toNumber),
		"lower":        reshaping(func(text string, _ Args) string { return strings.ToLower(text) }),
		"upper":        reshaping(func(text string, _ Args) string { return strings.ToUpper(text) }),
		"strip":        reshaping(func(text string, a Args) string { return strings.Trim(text, cutset(a)) }),
		"stripLeft":    reshaping(func(text string, a Args) string { return strings.TrimLeft(text, cutset(a)) }),
		"stripRight":   reshaping(func(text string, a Args) string { return strings.TrimRight(text, cutset(a)) }),
		"removePrefix": reshaping(func(text string, a Args) string { return strings.TrimPrefix(text, a.Text(1)) }),
		"removeSuffix": reshaping(func(text string, a Args) string { return strings.TrimSuffix(text, a.Text(1)) }),
		"replace":      reshaping(func(text string, a Args) string { return strings.ReplaceAll(text, a.Text(1), a.Text(2)) }),
		"replaceMatches": each(func(m *Machine, a Args) Value {
			pattern, _ := m.Label(a.arg(1))
			if re := compileRegex(pattern); pattern != "" && re != nil && kindOf(a.At(0)) == "string" && kindOf(a.At(2)) == "string" {
				return m.Text(re.ReplaceAllString(a.Text(0), a.Text(2)))
			}
			return nil
		}),
		"startsWith": affix(strings.HasPrefix, true),
		"endsWith":   affix(strings.HasSuffix, false),
		"matches":    regexTest("^(?:", ")$"),
		"matchStart": regexTest("^(?:", ")"),
		"search":     regexTest("(?:", ")"),
		"quoteRegex": reshaping(func(text string, _ Args) string { return regexp.QuoteMeta(text) }),
		"equalsIgnoreCase": each(func(m *Machine, a Args) Value {
			if kindOf(a.At(0)) == "string" && kindOf(a.At(1)) == "string" {
				m.compared(a.At(0), a.At(1), false)
				return BoolOf(strings.EqualFold(a.Text(0), a.Text(1)))
			}
			return Bool(m.Equal(a.arg(0), a.arg(1)))
		}),
		"concat":        whole(func(m *Machine, a Args) Value { return m.concat(a.arg(0), a.arg(1)) }),
		"slice":         each(func(m *Machine, a Args) Value { return m.slice(a.arg(0), a.arg(1), a.arg(2)) }),
		"split":         each(split),
		"partition":     partition(strings.Index),
		"partitionLast": partition(strings.LastIndex),
		"join":          each(join),
		"format":        each(braceFormat),
		"formatPercent": each(func(m *Machine, a Args) Value {
			if kindOf(a.At(0)) != "string" {
				return nil
			}
			return m.percentFormat(a.Text(0), m.gather(a.rest().Positional, nil))
		}),
	}
}

func cutset(a Args) string {
	if a.Text(1) == "" {
		return " \t\n"
	}
	return a.Text(1)
}

// reshaping makes a primitive that changes the form of a text but not what it stands
// for, so that an unknown text stays the same unknown.
func reshaping(change func(string, Args) string) Primitive {
	return each(func(m *Machine, a Args) Value {
		for _, option := range a.rest().Positional {
			if _, unknown := option.(*Opaque); unknown {
				return nil
			}
		}
		if o, ok := a.At(0).(*Opaque); ok && o.Text == "" {
			return o
		}
		return m.Text(change(m.TextOf(a.arg(0)), a), a.arg(0))
	})
}

func toText(m *Machine, a Args) Value {
	switch v := a.At(0).(type) {
	case nil:
		return ""
	case *Opaque:
		return v
	case Bool:
		return m.branch(logic.Formula(v), func() Value { return cmp.Or(m.protocol.True, "true") }, func() Value { return cmp.Or(m.protocol.False, "false") })
	case *External:
		if v.absence == absentMember {
			return asSetting(v)
		} else if label, ok := m.Label(v); ok {
			return label
		}
	}
	return m.Text(m.TextOf(a.At(0)), a.At(0))
}

func toNumber(m *Machine, a Args) Value {
	switch v := a.arg(0).(type) {
	case float64:
		return v
	case Bool:
		return m.branch(logic.Formula(v), func() Value { return 1.0 }, func() Value { return 0.0 })
	case *Opaque:
		m.mayRaise()
		return v
	case string:
		if number, err := strconv.ParseInt(strings.TrimSpace(v), 10, 64); err == nil {
			return float64(number)
		}
	}
	return nil
}

func affix(has func(text, part string) bool, prefix bool) Primitive {
	return each(func(m *Machine, a Args) Value {
		text, known := a.At(0).(string)
		if !known {
			if start, _, _ := strings.Cut(m.TextOf(a.arg(0)), Hole); prefix && a.Text(1) != "" && len(start) >= len(a.Text(1)) {
				return BoolOf(has(start, a.Text(1)))
			}
			return nil
		}
		parts := a.arg(1)
		if kindOf(parts) != "list" {
			parts = m.NewList(parts)
		}
		holds := logic.False
		m.Iterate(parts, func(part Value) {
			test := m.where(part, func(part Value) logic.Formula {
				if part, ok := part.(string); ok {
					if m.compared(text, part, prefix); prefix {
						return formula(has(text, part))
					}
					return m.holdsPart(has, text, part, true)
				}
				if o, ok := part.(*Opaque); ok && prefix && !strings.HasPrefix(text, strings.Split(o.Text, Hole)[0]) {
					return logic.False
				}
				return m.guess(m.Unknown(typeName(part), part))
			})
			holds = m.Logic.Or(holds, m.Logic.And(m.pc, test))
		})
		return Bool(m.simplify(holds))
	})
}

func compileRegex(pattern Value) *regexp.Regexp {
	text, ok := pattern.(string)
	if !ok {
		return nil
	}
	re, ok := compiled.Load(text)
	if !ok {
		made, _ := regexp.Compile(strings.ReplaceAll(text, `\Z`, `\z`))
		re, _ = compiled.LoadOrStore(text, made)
	}
	return re.(*regexp.Regexp)
}

// compiled holds each pattern that compileRegex has seen, as nil if it is not valid.
var compiled sync.Map

// regexTest makes a primitive that tests its first argument against the pattern in its second.
func regexTest(before, after string) Primitive {
	return each(func(m *Machine, a Args) Value {
		text, known := a.At(0).(string)
		if !known || kindOf(a.At(1)) != "string" {
			return nil
		}
		re := compileRegex(before + a.Text(1) + after)
		if re == nil {
			return Bool(m.Fresh(Unknown, "the regular expression "+a.Text(1)+" uses syntax that is not supported"))
		}
		if unanchored := compileRegex(strings.TrimPrefix(a.Text(1), "^")); unanchored != nil {
			prefix, _ := unanchored.LiteralPrefix()
			m.compared(text, prefix, true)
		}
		return BoolOf(re.MatchString(text))
	})
}

// split parts a text at white space, or at a separator. In a declared language, though not in its dialect, that is a regular expression.
func split(m *Machine, a Args) Value {
	text, known := a.At(0).(string)
	if !known || a.arg(1) != (Nil{}) && kindOf(a.At(1)) != "string" {
		return nil
	}
	parts := strings.Fields(text)
	if separator, ok := a.At(1).(string); ok && m.declared && !m.frame.scope.file.Dialect && compileRegex(separator) != nil {
		parts = compileRegex(separator).Split(text, -1)
	} else if ok {
		limit, limited := a.Or(2, "maxsplit").(float64)
		if !limited {
			limit = -2
		}
		parts = strings.SplitN(text, separator, int(limit)+1)
	}
	list := m.NewList()
	for _, part := range parts {
		list.Items = append(list.Items, Alt{logic.True, part})
	}
	return list
}

func partition(find func(text, separator string) int) Primitive {
	return each(func(m *Machine, a Args) Value {
		text, separator := a.Text(0), a.Text(1)
		if i := find(text, separator); i >= 0 && separator != "" {
			return m.NewList(text[:i], separator, text[i+len(separator):])
		}
		return nil
	})
}

func join(m *Machine, a Args) Value {
	items, known := m.Elements(m.gatherAny(a.rest().Positional))
	if !known {
		return nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = m.TextOf(item)
	}
	return m.Text(strings.Join(texts, m.TextOf(a.arg(0))), items...)
}

// gatherAny takes either one collection or several elements.
func (m *Machine) gatherAny(values []Value) Value {
	if len(values) == 1 && kindOf(values[0]) != "string" {
		return values[0]
	}
	return m.NewList(values...)
}

var (
	braceField   = lazyregexp.New(`\{\{|\}\}|\{(\w*)[^{}]*\}`)
	percentField = lazyregexp.New(`%(?:\((\w+)\))?[-+ 0-9.]*([a-zA-Z%])`)
)

func braceFormat(m *Machine, a Args) Value {
	template, known := a.At(0).(string)
	if !known {
		return nil
	}
	next := 0
	text := braceField().ReplaceAllStringFunc(template, func(field string) string {
		if field == "{{" || field == "}}" {
			return field[:1]
		}
		name := braceField().FindStringSubmatch(field)[1]
		position, err := strconv.Atoi(name)
		switch {
		case strings.ContainsAny(field, ".["):
			return Hole
		case name == "":
			position, next = next, next+1
		case err != nil:
			position = len(a.Positional)
		}
		return m.TextOf(a.Or(position+1, name))
	})
	return m.Text(text, a.all()...)
}

func (m *Machine) percentFormat(template string, operands Value) Value {
	if kindOf(operands) != "list" && kindOf(operands) != "map" {
		operands = m.NewList(operands)
	}
	next := -1.0
	text := percentField().ReplaceAllStringFunc(template, func(field string) string {
		switch parts := percentField().FindStringSubmatch(field); {
		case parts[2] == "%":
			return "%"
		case parts[1] != "":
			return m.TextOf(m.index(operands, parts[1]))
		}
		next++
		return m.TextOf(m.index(operands, next))
	})
	return m.Text(text, operands)
}
