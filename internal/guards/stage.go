package guards

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
)

// stage runs one link of a chain, and goes on only where that link calls proceed. Links
// thus run one after another, and the rest of the chain runs once however often it is called.
func (t *trial) stage(a eval.Args) eval.Value {
	entered, earlier := t.m.Path(), len(t.steps)
	proceeded := t.runLink(a.At(0))
	if t.m.Logic.Implies(entered, proceeded) {
		// A link that passes every request on gets no credit for its tests.
		t.steps = append(t.steps[:earlier], slices.DeleteFunc(t.steps[earlier:], func(st step) bool { return !st.declared && !st.remark })...)
	}
	t.m.Resume(proceeded, func() {})
	return eval.Nil{}
}

// runLink returns where a link passed the request on. What the caller chose in order to get through no longer matters.
func (t *trial) runLink(link eval.Value) logic.Formula {
	outer := t.proceeded
	t.proceeded = logic.False
	t.stages++
	t.answer(func() eval.Value { return t.m.Call(link, eval.Args{}) }, false)
	t.stages--
	proceeded := t.proceeded
	if t.watch != nil {
		t.watch.later = append(t.watch.later, eval.Alt{When: proceeded, Value: link})
	}
	if t.proceeded = outer; t.routing == nil || t.annotated != nil {
		return proceeded // What a link leaves on the request depends on those choices.
	}
	return t.m.Logic.Eliminate(proceeded, func(id logic.Atom) logic.Fate {
		if t.m.Atom(id).Kind == eval.Data {
			return logic.Exists
		}
		return logic.Keep
	})
}

func (t *trial) proceed(eval.Args) eval.Value {
	if t.watch != nil && t.watch.status != nil {
		return eval.Nil{} // The link is being run again, for what it does once the request is answered.
	}
	t.proceeded, t.passedOn = t.m.Logic.Or(t.proceeded, t.m.Path()), t.passedOn || t.inHandler
	t.m.Keep(logic.False)
	return eval.Nil{}
}
