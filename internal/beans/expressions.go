package beans

import (
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/lang/spel"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file evaluates the expressions that annotations and rules hold as text.

var templateField = lazyregexp.New(`\{(\w+)\}`)

// evaluatePrimitive evaluates a text as an expression: over a root object, for an
// annotation or a place, and with a map of variables.
func (c *Container) evaluatePrimitive(a eval.Args) eval.Value {
	text, _ := a.At(0).(string)
	root, _ := a.At(1).(*eval.Object)
	at, _ := a.At(2).(matrix.Location)
	var in *eval.Class
	if written, ok := a.At(2).(*eval.Annotation); ok {
		in, at = written.On, written.Site()
		text = templateField().ReplaceAllStringFunc(text, func(field string) string {
			if written.Via == nil || len(written.Via.Class.Overloads(field[1:len(field)-1])) == 0 {
				return field
			}
			var texts []string
			for _, v := range written.Via.Values(field[1 : len(field)-1]) {
				texts = append(texts, c.m.TextOf(v))
			}
			return strings.Join(texts, ",")
		})
	} else if root != nil {
		in = root.Class
	}
	var variables []eval.Named
	if given, ok := a.At(3).(*eval.Map); ok {
		c.m.Iterate(given, func(key eval.Value) {
			variables = append(variables, eval.Named{Name: c.m.TextOf(key), Value: c.m.Call(c.m.Builtin("get"), eval.With(given, key))})
		})
	}
	if in == nil {
		return nil
	}
	if root == nil {
		return c.evaluate(text, nil, in, at, variables)
	}
	return c.evaluate(text, root, in, at, variables)
}

func (c *Container) evaluate(text string, root eval.Value, in *eval.Class, at matrix.Location, variables []eval.Named) eval.Value {
	if text == "" || strings.Contains(text, eval.Hole) {
		return eval.Bool(c.m.FreshAt(eval.Unknown, "the text of an expression could not be worked out", at))
	}
	key := expressionKey{text, at.Line}
	n, ok := c.expressions[key]
	if !ok {
		n, _ = spel.Lower(text, int32(max(at.Line, 1))) // A nil tree is reported below.
		c.expressions[key] = n
	}
	if n == nil {
		return eval.Bool(c.m.FreshAt(eval.Unknown, "the expression "+strconv.Quote(text)+" could not be parsed", at))
	}
	variables = append(variables, eval.Named{Name: spel.BeanLookup, Value: c.m.Builtin("bean")})
	return c.m.EvalIn(in, root, variables, n)
}

type expressionKey struct {
	text string
	line int
}
