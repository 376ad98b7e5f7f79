package eval

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lang/python"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// inRequest runs do as a request of an application with no code, after setUp.
func inRequest(t *testing.T, setUp, do func(*Machine)) {
	t.Helper()
	tree, err := source.New("app", fstest.MapFS{"app.py": {}})
	if err != nil {
		t.Fatal(err)
	}
	files := program.NewFiles(tree, python.Language, program.NewLog())
	m := New(program.NewDynamic(files, ".", nil), framework.Merge(nil, python.Language.Name))
	setUp(m)
	if !m.Request(logic.True, nil, func() { do(m) }) {
		t.Fatal("the request did not finish")
	}
}

func TestSetUpCodeKeepsNothingThatRestsOnARequest(t *testing.T) {
	var m *Machine
	var cache *Map
	var list *List
	inRequest(t, func(made *Machine) { m, cache, list = made, made.NewMap(), made.NewList() }, func(m *Machine) {
		asked := m.Fresh(Data, "a parameter")
		chosen := m.merge([]Alt{{asked, "a"}, {m.Logic.Not(asked), "b"}})
		m.Setup(func() {
			m.putEntry(cache, "plain", "kept")
			m.putEntry(cache, "chosen", chosen)
			m.Under(asked, func() {
				m.putEntry(cache, "conditional", "a")
				m.push(list, "a")
			})
		})
	})
	for key, want := range map[string]Value{"plain": "kept", "chosen": missing{}, "conditional": missing{}} {
		if got := cache.entries.get(m, key); got != want {
			t.Errorf("after the request, %s holds %v; want %v", key, got, want)
		}
	}
	if len(list.Items) > 0 {
		t.Errorf("after the request, the list holds %v", list.Items)
	}
}

func TestTooManyOfTheCallersValuesMakeNoRole(t *testing.T) {
	inRequest(t, func(*Machine) {}, func(m *Machine) {
		var alts []Alt
		rest := logic.True
		for i := range maxAlts + 1 {
			when := m.Logic.And(rest, m.Fresh(Data, fmt.Sprint("case ", i)))
			alts, rest = append(alts, Alt{when, &Opaque{Name: fmt.Sprint("user.field", i), Taint: FromCaller}}), m.Logic.Without(rest, when)
		}
		atoms := m.Logic.Atoms(m.Truth(m.merge(alts)))
		if len(atoms) != 1 || m.Atom(atoms[0]).Kind != Foreign {
			t.Errorf("the test rests on the atoms %v; want one that is not known", atoms)
		}
	})
}
