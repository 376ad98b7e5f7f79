package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/logic"
)

// This file spares guards the details of how a credential is checked, which would otherwise weigh on every later test.
// A long function that is given a credential or the request, and is seen to find a user for signed-in callers alone,
// is from then on taken to find any signed-in caller. For anonymous callers it is still run, in every request.

// verifierTests is how many tests of data make such a function long, and signedTests how many of them must be for signed-in callers.
const verifierTests, signedTests = 8, 3

// A verifier is how such a function answers: with a number of results, of which the last may be an error.
type verifier struct {
	results               int
	mayFail, takesRequest bool
}

// verifying counts what the calls of a request do that bears on whether one is a verifier.
type verifying struct {
	// signed counts the tests for signed-in callers. Kept counts what must not be left out: the caller stored in a map, and a choice among verifiers that take the request.
	signed, kept int
}

// Verifiers counts the functions that have been found to be verifiers. A request that finds one should be run again, so that all are judged alike.
func (m *Machine) Verifiers() int { return len(m.verifiers) }

// mayVerify reports whether a guard's call is given a credential or the request, and has a result.
func (m *Machine) mayVerify(fn *Func, args Args) bool {
	return m.structs && m.InRequest() && !m.InHandler() && !fn.Library() && fn.Decl.Result != nil && fn.Decl.Name != "" &&
		slices.ContainsFunc(args.Positional, func(v Value) bool {
			return m.isRequest(v) || mayBe(v, func(alt Value) bool { return IsUnknown(alt) && m.taintOf(alt, 0)&FromCredential != 0 })
		})
}

func (m *Machine) isRequest(v Value) bool { return m.mayBeMarked(v, requestMark) }

// callVerifier makes such a call.
func (m *Machine) callVerifier(fn *Func, args Args, run func() Value) Value {
	v, known := m.verifiers[fn.Decl]
	if known {
		if v.takesRequest {
			m.kept++
		}
		return m.branch(m.SignedIn(), func() Value { return m.findsCaller(fn, v) }, func() Value { return m.findsNobody(fn, v, run) })
	}
	tests, before, learnt := m.tests, m.verifying, len(m.verifiers)
	result := run()
	if m.tests-tests < verifierTests || m.signed-before.signed < signedTests || m.kept > before.kept || len(m.verifiers) > learnt || m.Logic.Implies(m.pc, m.Logic.Var(0)) {
		return result
	}
	parts := partsOf(result)
	isUser := func(alt Value) bool { return m.taintOf(alt, 0)&FromCaller != 0 && !m.isFailure(alt) }
	if mayBe(parts[0], isUser) && m.Logic.Implies(m.Logic.And(m.pc, m.Truth(parts[0])), m.Logic.Var(0)) {
		m.verifiers[fn.Decl] = verifier{len(parts), mayBe(parts[len(parts)-1], m.isFailure), slices.ContainsFunc(args.Positional, m.isRequest)}
	}
	return result
}

func partsOf(result Value) (parts []Value) {
	list, ok := result.(*List)
	if !ok || !list.tuple {
		return []Value{result}
	}
	for _, item := range list.Items {
		parts = append(parts, item.Value)
	}
	return parts
}

// answer makes a verifier's results from the first, those in the middle, and the error.
func (v verifier) answer(m *Machine, first, others, failure Value) Value {
	if v.results == 1 {
		return first
	}
	parts := append([]Value{first}, slices.Repeat([]Value{others}, v.results-1)...)
	if v.mayFail {
		parts[v.results-1] = failure
	}
	return m.tuple(parts...)
}

// findsCaller is the result for signed-in callers, who may also sign in by other means than this function checks.
func (m *Machine) findsCaller(fn *Func, v verifier) Value {
	return m.branch(m.Fresh(Data, fn.Decl.Name), func() Value {
		caller := m.Caller(nil)
		m.classify(caller, m.shapeOf(fn.scope, fn.Decl.Result))
		return v.answer(m, caller, m.Unknown("", caller), Nil{})
	}, func() Value {
		return v.answer(m, Nil{}, Nil{}, m.failureWhere(m.Fresh(Data, fn.Decl.Name+" fails"), unfinishedFailure))
	})
}

// findsNobody runs a verifier for anonymous callers. If it finds nothing, all that is kept is whether it can fail, or not fail.
func (m *Machine) findsNobody(fn *Func, v verifier, run func() Value) Value {
	entered, tests := m.pc, m.tests
	result := run()
	parts := partsOf(result)
	if m.pc != entered || len(parts) != v.results || m.Logic.Meets(m.pc, m.Truth(parts[0])) {
		return result
	}
	fails := m.where(parts[len(parts)-1], func(alt Value) logic.Formula { return formula(m.isFailure(alt)) })
	if m.tests, fails = tests, m.simplify(fails); fails > logic.True {
		fails = m.Fresh(Data, fn.Decl.Name+" fails")
	}
	return v.answer(m, Nil{}, Nil{}, m.failureWhere(fails, unfinishedFailure))
}
