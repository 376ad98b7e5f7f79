package guards

import (
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
)

// inertAbove finds a decorator that wrapped a handler after the router had taken it. It is a guard if
// the route would ask for more with it.
func (j *Judge) inertAbove(route *routes.Route, v verdict) verdict {
	fn, _ := v.handler.(*eval.Func)
	if fn == nil || fn.Above == nil || j.routing != nil {
		return v
	}
	j.through = fn.Above.Wrapper
	wrapped := j.try(route, v.method, route.Forms[0].Example(), nil)
	if j.through = nil; wrapped.requirement.Stricter(v.requirement) {
		const reason = "it stands above the decorator of the route, which has taken the function without it"
		v.inert = append(v.inert, matrix.InertGuard{Pattern: fn.Above.Name, Reason: reason, Location: fn.Above.Site})
		v.evidence = append(v.evidence, matrix.Step{Location: fn.Above.Site, Note: fn.Above.Name + " never runs: " + reason})
	}
	return v
}
