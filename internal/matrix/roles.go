package matrix

import "slices"

// An Inheritance says that whoever holds Role also holds the role or permission Includes.
type Inheritance struct {
	Role, Includes string
	Location       Location
}

// A Declaration is a constant that names a role or a permission.
type Declaration struct {
	// Name is the constant with its type, as in "Role.AUDITOR".
	Name string
	// Used is true if some endpoint asks for it.
	Used     bool
	Location Location
}

// Hierarchy lists the links that any service declares, each once.
func (r *Result) Hierarchy() []Inheritance {
	var links []Inheritance
	for _, s := range r.Services {
		for _, link := range s.Hierarchy {
			if !slices.ContainsFunc(links, link.Same) {
				links = append(links, link)
			}
		}
	}
	return links
}

// Same reports whether two links join the same names, wherever they stand.
func (i Inheritance) Same(other Inheritance) bool {
	return i.Role == other.Role && i.Includes == other.Includes
}
