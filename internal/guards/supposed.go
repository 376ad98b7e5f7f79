package guards

import (
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// supposedWrapper runs a library's wrapper as a hypothesis under test describes it, and reports whether there is one.
// It only ever takes the place of a doubt: a wrapper that the scan had no reason to suspect still passes.
func (t *trial) supposedWrapper(use string, at matrix.Location) bool {
	h, passes := t.m.SupposedDemand(use)
	if h == nil {
		return false
	}
	reason := t.suspect(h.Name)
	switch {
	case reason == "":
		t.lost = true
	case h.Effect != framework.Rejects || passes == logic.False:
		t.maybeRefuse(reason, at)
	default:
		guard := matrix.Guard{
			Type: matrix.TypeDecorator, Pattern: "@" + program.SimpleName(h.Name), Framework: matrix.CustomFramework, Location: at,
			Description: "A library's guard, as a model's hypothesis describes it", Underlying: h.Name,
		}
		if language := t.m.Program.Language; language.Declared() {
			guard.Type = matrix.TypeAnnotation
		} else if language.Link != nil || t.stages > 0 {
			guard.Type, guard.Pattern = matrix.TypeMiddleware, guard.Pattern[1:]
		}
		passed := t.declare(guard, guard.Pattern, func() eval.Value { return eval.Bool(passes) })
		t.m.Under(t.m.Logic.Not(passed), func() {
			t.respond(403, nil)
			t.m.Raise(&eval.External{})
		})
	}
	return true
}
