package beans

import (
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
)

// methodsWith is methodsWith(annotation). It lists the methods of components that carry an annotation, each as a map of
// call, which is bound to its component, owner, annotation, and the types of its parameters.
func (c *Container) methodsWith(a eval.Args) eval.Value {
	m, typ := c.m, eval.NameOf(a.At(0))
	found := m.NewList()
	for _, class := range c.Annotated(typ) {
		bean := c.Component(class)
		for _, method := range class.Methods() {
			written := c.Finder.OnMethod(class, method, typ)
			if bean == nil || written == nil {
				continue
			}
			types := m.NewList()
			for _, param := range method.Decl.Params {
				m.Add(types, logic.True, m.TypeIn(class.Scope(), param.Type))
			}
			call := &eval.Bound{Receiver: c.Instance(bean), Func: method}
			m.Add(found, c.When(bean), m.Call(m.Builtin("mapOf"), eval.With("call", call, "owner", class, "annotation", written, "types", types)))
		}
	}
	return found
}
