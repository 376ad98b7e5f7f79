package guards

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// maxWays bounds the combinations of roles that one requirement is written out with.
const maxWays = 64

// A verdict is what is left of a trial.
type verdict struct {
	method      string
	requirement access.Requirement
	explicit    bool
	ownership   bool
	guards      []matrix.Guard
	evidence    []matrix.Step
	optOuts     []matrix.Step
	inert       []matrix.InertGuard

	// handler is the innermost callable that was to be reached, and class the view that it belongs to.
	handler eval.Value
	class   *eval.Class
	// notAllowed is true if the route does not take the method, and idle if its handler does no work for anyone.
	notAllowed, idle bool
	// switchedOff is true if no request gets through.
	switchedOff bool
	// answers is true if the route's own code answers some caller with content.
	answers bool
	// readMethod and readPath tell whether another method or path could fare otherwise.
	readMethod, readPath bool
	// underRules is true if the path was tested against a pattern, and exhausted if the guards ran past the interpreter's limits.
	underRules, exhausted bool
	// missed lists the rules that the path was tested against and is not in.
	missed []urlpath.Pattern
	// starts lists the texts that code has found the path not to start with.
	starts []string
}

// conclude works out the verdict while the trial's atoms still have their meaning. It returns where the caller is served.
func (t *trial) conclude() logic.Formula {
	s := t.m.Logic
	served := t.served()
	t.notAllowed = served == logic.False && s.Or(t.inside.notAllowed, t.outside.notAllowed) != logic.False
	if t.idle = served == logic.False; t.idle {
		// A handler that only ever fails or redirects still answers whoever reaches it.
		if served = s.Without(t.reached, t.inside.forbidden); served == logic.False && t.guessed {
			served = t.reached
		}
	}
	if t.reached == logic.False {
		served = t.outside.content
	}
	if t.reached == logic.False && served == logic.False && t.outside.forbidden == logic.False && t.routing != nil {
		served = t.outside.redirected
	}
	if t.answered != logic.False && (t.route.Tentative || t.reached == logic.False) {
		// The function that was taken for the handler may only follow the one that does the work.
		served = s.Or(t.answered, t.wrote)
	}
	worked := s.Or(t.inside.content, t.inside.redirected) != logic.False || t.wrote != logic.False && t.route.Methods != nil
	t.answers = t.answered != logic.False || worked && !t.passedOn
	t.weigh(served)
	t.requirement = t.requirementOf(served)
	if t.switchedOff = served == logic.False; t.switchedOff && t.refusesAll() && t.routing == nil && (t.lost || t.route.Unserved) {
		// Code that refuses everyone is seldom written, so the analysis has more likely lost its way.
		t.requirement = access.All(access.Authenticated(), access.Unknown("no way through its guards was found, though not all the code in front of it could be followed"))
	} else if t.switchedOff && !t.refusesAll() {
		t.requirement = access.Unknown("no request reaches the handler with the default settings, so who could is not known")
	}
	for _, id := range s.Atoms(served) {
		t.ownership = t.ownership || t.m.Atom(id).Kind == eval.Ownership
	}
	t.explain(served)
	return served
}

// served is where the handler did its work. A redirect counts if something was done
// before it, or if the handler gives no other answer.
func (t *trial) served() logic.Formula {
	s := t.m.Logic
	served := s.Or(s.Or(t.inside.content, t.wrote), s.Or(t.leaked, s.And(t.inside.redirected, t.acted)))
	if t.routing == nil {
		// What a handler does is done, even if a guard has sent a refusal before it.
		served = s.Or(served, s.And(t.acted, s.Or(t.outside.refused, t.outside.redirected)))
	}
	if t.signsOut && t.inside.content == logic.False {
		// Whoever is redirected by a handler that signs callers out has what they came for.
		served = s.Or(served, t.inside.redirected)
	}
	if served == logic.False {
		redirected := s.Without(t.inside.redirected, t.inside.refused)
		return cmp.Or(s.Without(redirected, t.inside.toSignIn), redirected)
	}
	return served
}

// refusesAll reports whether every signed-in caller is told that they are forbidden, or fails a declared guard.
func (t *trial) refusesAll() bool {
	s := t.m.Logic
	return s.Implies(s.And(t.route.Given, t.m.SignedIn()), s.Or(t.inside.forbidden, s.Or(t.outside.forbidden, t.outside.toSignIn)))
}

// weigh settles the atoms whose meaning depends on what they decide.
func (t *trial) weigh(served logic.Formula) {
	s := t.m.Logic
	forbidden := s.Or(t.inside.forbidden, t.outside.forbidden)
	t.kinds = map[logic.Atom]eval.AtomKind{}
	for _, id := range s.Atoms(served) {
		kind := t.m.Atom(id).Kind
		if kind != eval.Trait && kind != eval.Foreign && kind != eval.State {
			continue
		}
		with := func(f logic.Formula, fate logic.Fate) logic.Formula {
			return s.Eliminate(f, func(a logic.Atom) logic.Fate {
				if a == id {
					return fate
				}
				return logic.Keep
			})
		}
		if kind == eval.Foreign && t.routing == nil && !t.decidesAccess(id, with(t.reached, logic.Exists)) {
			continue
		}
		if kind == eval.State && t.routing == nil && !s.Has(t.reached, id) {
			// Stored data for which a handler only finds fault with the request decides nothing about callers.
			keptOut := s.Without(s.Or(t.inside.forbidden, t.inside.redirected), served)
			flips := func(from, to logic.Fate) bool { return s.Meets(with(served, from), with(keptOut, to)) }
			if !flips(logic.SetTrue, logic.SetFalse) && !flips(logic.SetFalse, logic.SetTrue) {
				t.kinds[id] = eval.Data
			}
			continue
		}
		forbids := !s.Implies(with(forbidden, logic.SetFalse), with(forbidden, logic.SetTrue))
		inStep := func(test func(step) bool) bool {
			return slices.ContainsFunc(t.steps, func(st step) bool { return test(st) && s.Has(st.passes, id) })
		}
		switch declared := inStep(func(st step) bool { return st.declared && !st.link }); {
		case kind == eval.Trait && (forbids || inStep(func(st step) bool {
			return st.guard.Type == matrix.TypeDecorator || t.routing == nil && st.guard.Type == matrix.TypeMiddleware
		})):
			t.kinds[id] = eval.Role
		case kind == eval.State && (!declared || t.routing == nil):
		case kind != eval.Trait && (declared || s.Has(forbidden, id) || s.Has(t.reached, id)):
			t.kinds[id] = eval.Unknown
		}
	}
}

// decidesAccess reports whether an atom's answer leads to anything but a complaint about the request, such as that it is malformed.
func (t *trial) decidesAccess(id logic.Atom, reachable logic.Formula) bool {
	s := t.m.Logic
	return s.Has(t.inside.forbidden, id) || !s.Implies(s.Without(reachable, t.reached), t.outside.complained)
}

// kind is what an atom counts as: SignedIn, Role, Permission, Data, State or Unknown.
func (t *trial) kind(id logic.Atom) eval.AtomKind {
	kind, settled := t.kinds[id]
	if !settled {
		kind = t.m.Atom(id).Kind
	}
	if kind == eval.Trait || kind == eval.Foreign || kind == eval.Ownership {
		return eval.Data
	}
	if kind == eval.Setting && t.routing == nil {
		return eval.State // What keeps every caller out alike is no way in for any.
	} else if kind == eval.Setting {
		return eval.Unknown
	}
	return kind
}

func (t *trial) eliminate(f logic.Formula, fate logic.Fate, kinds ...eval.AtomKind) logic.Formula {
	return t.m.Logic.Eliminate(f, func(id logic.Atom) logic.Fate {
		if slices.Contains(kinds, t.kind(id)) {
			return fate
		}
		return logic.Keep
	})
}

// requirementOf says which callers can make a formula hold. Where that depends on what
// is not known, the result is what they surely need, and either what surely suffices or unknown.
func (t *trial) requirementOf(f logic.Formula) access.Requirement {
	s := t.m.Logic
	f = t.eliminate(f, logic.Exists, eval.Data)
	possibly := t.eliminate(f, logic.Exists, eval.State, eval.Unknown)
	necessary := t.callers(possibly)
	if possibly == f {
		return necessary
	}
	// Stored data that keeps everyone out is no way in for anyone, and is left aside.
	someone := t.eliminate(f, logic.Exists, eval.SignedIn, eval.Role, eval.Permission)
	surely := s.And(t.eliminate(s.Or(f, s.Not(someone)), logic.ForAll, eval.State), t.eliminate(f, logic.Exists, eval.State))
	sufficient := t.callers(t.eliminate(s.Or(surely, s.Not(t.route.Given)), logic.ForAll, eval.State, eval.Unknown))
	if necessary.Implies(sufficient) {
		return necessary
	}
	ways := []access.Requirement{sufficient}
	for _, id := range t.undecided(f) {
		ways = append(ways, access.Unknown(t.m.Atom(id).Name+eval.Place(t.m.Atom(id).Site)))
	}
	return access.All(necessary, access.Any(ways...))
}

// undecided lists the atoms that leave a formula open: the unknown ones or, failing those, the stored ones.
func (t *trial) undecided(f logic.Formula) []logic.Atom {
	const most = 4
	atoms := t.m.Logic.Atoms(f)
	for _, kind := range []eval.AtomKind{eval.Unknown, eval.State} {
		if found := slices.DeleteFunc(slices.Clone(atoms), func(id logic.Atom) bool { return t.kind(id) != kind }); len(found) > 0 {
			return found[:min(most, len(found))]
		}
	}
	return nil
}

// callers writes out a formula over the caller alone. Holding a role never counts against a caller.
func (t *trial) callers(f logic.Formula) access.Requirement {
	switch {
	case t.eliminate(f, logic.SetFalse, eval.SignedIn) != logic.False:
		return access.Public()
	case f == t.m.SignedIn():
		return access.Authenticated()
	}
	models, ok := t.m.Logic.LeastModels(t.eliminate(f, logic.SetTrue, eval.SignedIn), maxWays)
	if !ok {
		return access.All(access.Authenticated(), access.Unknown("it combines roles in too many ways to list"))
	}
	if len(models) == 0 {
		return access.Deny()
	}
	common, ways := []access.Requirement{access.Authenticated()}, []access.Requirement{}
	for i, model := range models {
		var way []access.Requirement
		for _, id := range model {
			leaf := access.Role(t.m.Atom(id).Name)
			if t.kind(id) == eval.Permission {
				leaf = access.Permission(t.m.Atom(id).Name)
			}
			if slices.ContainsFunc(models, func(other []logic.Atom) bool { return !slices.Contains(other, id) }) {
				way = append(way, leaf)
			} else if i == 0 {
				common = append(common, leaf)
			}
		}
		ways = append(ways, access.All(way...))
	}
	return access.All(append(common, access.Any(ways...))...)
}
