package beans

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/settings"
)

// This file turns settings into the values of fields and parameters.

var placeholderKey = lazyregexp.New(`\$\{([^:}]+)`)

// value resolves an annotation that injects a setting or an expression over settings.
func (c *Container) value(a *eval.Annotation, typ *ir.Node) eval.Value {
	written := firstText(a.Values("value"))
	if c.def.ValueText != "" {
		written = c.m.TextOf(c.m.CallSymbol(c.def.ValueText, a))
	}
	text := c.Resolve(written, a.Site())
	if expression, ok := strings.CutPrefix(text, "#{"); ok && !strings.Contains(text, eval.Hole) {
		return c.evaluate(strings.TrimSuffix(expression, "}"), nil, a.On, a.Site(), nil)
	}
	if v := c.convert(text, typ); v != nil {
		return v
	}
	return c.m.Unknown("the setting " + written)
}

// Resolve fills in a text's placeholders, and reports the settings that they read.
func (c *Container) Resolve(text string, at matrix.Location) string {
	resolved := c.Settings.Resolve(text)
	if keys := placeholderKey().FindAllStringSubmatch(text, -1); c.announcing {
		for _, key := range keys {
			c.announce(key[1], at)
		}
	}
	return resolved
}

// announce reports that a setting was relied on. Only a switch's value is printed, since others may be secret.
func (c *Container) announce(key string, at matrix.Location) {
	if c.Settings.Given(key) {
		return
	}
	taken := "unset"
	if where := c.Settings.Where(key); where.File != "" {
		at, taken = where, "what this file says"
	}
	if value, _ := c.Settings.Get(key); value == "true" || value == "false" {
		taken = value
	}
	c.m.Program.Log.Once(matrix.Assumed, at, "The setting %s is taken to be %s; use --set to try another value.", key, taken)
}

// convert turns a setting's text into a value of a type, or returns nil.
func (c *Container) convert(text string, typ *ir.Node) eval.Value {
	if strings.Contains(text, eval.Hole) {
		return nil
	}
	switch c.kind(typ) {
	case "bool":
		return eval.BoolOf(slices.Contains([]string{"true", "on", "yes", "1"}, strings.ToLower(text)))
	case "number":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
		return nil
	case "list":
		list := c.m.NewList()
		for _, item := range settings.Split(text) {
			c.m.Add(list, logic.True, item)
		}
		return list
	}
	return text
}

// bind reads a field from the settings under a key, or returns nil if there are none.
func (c *Container) bind(owner *eval.Class, typ *ir.Node, key string) eval.Value {
	text, single := c.Settings.Get(key)
	children := c.Settings.Children(key)
	if c.announcing && (single || c.kind(typ) != "") && !strings.Contains(key, "[") {
		c.announce(key, owner.At(typ.Line))
	}
	class, _ := c.m.TypeIn(owner.Scope(), typ).(*eval.Class)
	switch kind := c.kind(typ); {
	case single:
		if v := c.convert(text, typ); v != nil {
			return v
		}
		return c.m.Unknown("the setting " + key)
	case len(children) == 0 && c.Settings.Damaged:
		return c.m.Unknown("the setting " + key)
	case len(children) == 0:
		return nil
	case kind == "list" && len(typ.List) == 1:
		list := c.m.NewList()
		for _, child := range children {
			if item := c.bind(owner, typ.List[0], key+child); item != nil {
				c.m.Add(list, logic.True, item)
			}
		}
		return list
	case kind == "map" && len(typ.List) == 2:
		entries := c.m.NewMap()
		for _, child := range children {
			if item := c.bind(owner, typ.List[1], key+"."+child); item != nil {
				c.m.Call(c.m.Builtin("put"), eval.With(entries, child, item))
			}
		}
		return entries
	case class != nil:
		o := c.m.NewObject(class)
		c.build(o, key+".")
		return o
	}
	return c.m.Unknown("the setting " + key)
}
