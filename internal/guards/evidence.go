package guards

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// explain keeps the steps that bear on the verdict, as evidence and as guards.
func (t *trial) explain(served logic.Formula) {
	for _, st := range t.deciding(served) {
		if st.remark {
			t.addEvidence(st.at, st.note)
			continue
		}
		demand := t.demand(st.path, st.passes)
		switch level := demand.Level(); {
		case !st.declared && t.requirementOf(st.path).Implies(demand):
			continue
		case !st.declared && level == access.LevelRestricted && access.Authenticated().Implies(t.requirement):
			continue // The caller can keep clear of this test.
		case !st.declared && level == access.LevelUnknown && len(t.requirement.Reasons()) == 0:
			continue
		case level.Protected() && st.guard.Type != "":
			st.guard.Requirement = demand
			t.addGuard(st.guard)
		}
		t.explicit = t.explicit || st.at.File != ""
		if st.declared || st.note == "" {
			st.note = cmp.Or(st.note, ownLabel(st.guard)) + " " + phrase(demand)
		}
		t.addEvidence(st.at, st.note)
		if st.declared && st.at.File != "" && demand.Kind() == access.KindPublic {
			t.optOuts = append(t.optOuts, matrix.Step{Location: st.at, Note: st.note})
		}
	}
	for _, id := range t.undecided(t.eliminate(served, logic.Exists, eval.Data)) {
		if len(t.requirement.Reasons()) > 0 {
			t.addEvidence(t.m.Atom(id).Site, t.m.Atom(id).Name)
		}
	}
	if len(t.evidence) == 0 && t.requirement.Kind() == access.KindPublic {
		t.addEvidence(matrix.Location{}, "nothing turns a caller away before the handler's work")
	}
}

// deciding drops the branches that turn nobody away, and turns the rest so that
// passing is the side that goes on. A branch turns callers away if nobody is served
// on one side of it, and no later guard is what stops them.
func (t *trial) deciding(served logic.Formula) (kept []step) {
	s := t.m.Logic
	stoppedLater := logic.False
	for _, st := range slices.Backward(t.steps) {
		if !st.remark && !st.declared {
			if !s.Meets(s.And(st.path, served), st.passes) {
				st.passes = s.Not(st.passes)
			}
			fails := s.Without(st.path, st.passes)
			if s.Meets(fails, served) || !s.Meets(st.path, served) || !st.inGuard && s.Implies(fails, stoppedLater) {
				continue
			}
		}
		if kept = append(kept, st); !st.remark && (st.declared || st.guard.Type != "") {
			stoppedLater = s.Or(stoppedLater, s.Without(st.path, st.passes))
		}
	}
	slices.Reverse(kept)
	return kept
}

// demand is what a test asks of the callers who get as far as it.
func (t *trial) demand(path, passes logic.Formula) access.Requirement {
	alone := t.requirementOf(passes)
	if alone.Kind() != access.KindPublic || passes == logic.True {
		return alone
	}
	if after := t.requirementOf(t.m.Logic.And(path, passes)); !t.requirementOf(path).Implies(after) {
		return after
	}
	return alone
}

func ownLabel(guard matrix.Guard) string {
	if guard.Type == "" || guard.Type == matrix.TypeCustomMethod {
		return "this test"
	}
	return "this test in " + guard.Pattern
}

func phrase(r access.Requirement) string {
	switch r.Kind() {
	case access.KindPublic:
		return "turns nobody away"
	case access.KindAuthenticated:
		return "needs a signed-in user"
	case access.KindDeny:
		return "refuses everyone"
	}
	if r.Level() == access.LevelUnknown {
		return "could not be worked out"
	}
	return "needs " + r.Brief()
}

func (t *trial) addEvidence(at matrix.Location, note string) {
	if step := (matrix.Step{Location: at, Note: note}); !slices.Contains(t.evidence, step) {
		t.evidence = append(t.evidence, step)
	}
}

// addGuard merges the tests of one mechanism into one guard.
func (t *trial) addGuard(guard matrix.Guard) {
	i := slices.IndexFunc(t.guards, func(g matrix.Guard) bool { return g.Type == guard.Type && g.Pattern == guard.Pattern })
	if i < 0 {
		t.guards = append(t.guards, guard)
	} else {
		t.guards[i].Requirement = access.All(t.guards[i].Requirement, guard.Requirement)
	}
}

// ownGuard names the application's mechanism that is running, from how it was called.
// It has no Type where a definition reports the guard itself.
func (t *trial) ownGuard() matrix.Guard {
	guard := matrix.Guard{Framework: matrix.CustomFramework, Location: t.m.Site()}
	stack, callee := t.m.Stack(make([]*eval.Func, 0, 64)), "inline check"
	for i, fn := range stack {
		calledByLibrary := i+1 == len(stack) || stack[i+1].Library()
		switch hook := t.m.Profile.Hooks[fn.Decl.Name]; {
		case fn.Library():
			continue
		case t.checking > 0:
			return guard
		case eval.Value(fn) == t.handler:
		case t.routing == nil && !t.inHandler && fn.Wrapped == nil:
			if !calledByLibrary && !fn.Wraps || fn.Outermost().Decl.Name == "" && i+1 < len(stack) && fn.Outermost() != fn {
				continue
			}
			return linkGuard(guard, fn)
		case fn.Wrapped != nil && fn.Outermost().Decl.Name != "" && (fn.Class() == nil || hook == ""):
			guard.Type, guard.Pattern, guard.Location = matrix.TypeDecorator, "@"+fn.Outermost().Decl.Name, fn.Site
			guard.Description = "The application's own decorator"
			return guard
		case hook != "" && !t.inHandler && (calledByLibrary || fn.Class() != nil):
			guard.Type, guard.Pattern, guard.OnClass = matrix.GuardType(hook), fn.Outermost().Decl.Name, hook == string(matrix.TypeDecorator)
			if fn.Class() != nil {
				guard.Pattern = fn.Class().Decl.Name
			}
			guard.Description = "The application's own " + fn.Decl.Name
			return guard
		case !calledByLibrary || !t.inHandler:
			if fn.Decl.Name != "" {
				callee = fn.Decl.Name
			}
			continue
		}
		break
	}
	if t.inHandler {
		guard.Type, guard.Pattern, guard.Description = matrix.TypeCustomMethod, callee, "A check that the handler makes itself"
	}
	return guard
}

// linkGuard names a link of a chain by its class, by its own name, or by that of the function which made it.
func linkGuard(guard matrix.Guard, fn *eval.Func) matrix.Guard {
	guard.Type, guard.Description = matrix.TypeMiddleware, "The application's own check before the handler"
	guard.Pattern = cmp.Or(fn.Decl.Name, fn.Outermost().Decl.Name, "inline middleware")
	if class := fn.Class(); class != nil && !class.Library() {
		guard.Pattern = class.Decl.Name + "." + guard.Pattern
	}
	return guard
}
