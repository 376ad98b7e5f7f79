package eval

import "github.com/whocan-dev/whocan/internal/program"

// sourcePrimitives let a summary ask what the service's code says in places that no request leads to.
func sourcePrimitives() map[string]Primitive {
	return map[string]Primitive{"sourceMatches": each(sourceMatches)}
}

// sourceMatches is sourceMatches(pattern): the last group of each match of a regular expression in the service's code.
func sourceMatches(m *Machine, a Args) Value {
	pattern := compileRegex(a.At(0))
	if pattern == nil {
		return nil
	}
	var found []Value
	for _, file := range m.Program.Containing(m.Program.Under(m.Program.Root()), program.Matching(pattern)) {
		text, err := m.Program.Tree.Read(file)
		if err != nil {
			return nil
		}
		for _, match := range pattern.FindAllSubmatch(text, -1) {
			found = append(found, string(match[len(match)-1]))
		}
	}
	return m.NewList(found...)
}
