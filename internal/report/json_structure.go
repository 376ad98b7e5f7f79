package report

import (
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

type wireRoleReview struct {
	Hierarchy []wireInheritance `json:"hierarchy"`
	Implied   []wireInheritance `json:"implied_hierarchy"`
	Similar   [][]string        `json:"similar"`
	Redundant [][]string        `json:"redundant"`
	Unused    []wireDeclaration `json:"unused"`
}

type wireInheritance struct {
	Role     string        `json:"role"`
	Includes string        `json:"includes"`
	Location *wireLocation `json:"location"`
}

type wireDeclaration struct {
	Name     string        `json:"name"`
	Location *wireLocation `json:"location"`
}

func roleReviewToWire(r assess.RoleReview) wireRoleReview {
	link := func(l matrix.Inheritance) wireInheritance {
		return wireInheritance{l.Role, l.Includes, locationToWire(l.Location)}
	}
	return wireRoleReview{
		each(r.Hierarchy, link), each(r.Implied, link), each(r.Similar, words), each(r.Redundant, words),
		each(r.Unused, func(d matrix.Declaration) wireDeclaration { return wireDeclaration{d.Name, locationToWire(d.Location)} }),
	}
}

type wireOutliers struct {
	Departing []wireDeparting `json:"departing_controllers"`
	Unguarded []wireUnguarded `json:"unguarded_controllers"`
}

type wireDeparting struct {
	Controller string   `json:"controller"`
	Service    string   `json:"service"`
	Uses       []string `json:"uses"`
	Prevailing string   `json:"prevailing"`
}

type wireUnguarded struct {
	Controller string `json:"controller"`
	Service    string `json:"service"`
	Endpoints  int    `json:"endpoint_count"`
	Omitted    int    `json:"open_by_omission"`
}

func outliersToWire(o assess.Outliers) wireOutliers {
	return wireOutliers{
		each(o.Departing, func(d assess.Departing) wireDeparting {
			return wireDeparting{d.Controller.Name, d.Controller.Service, d.Uses, d.Prevailing}
		}),
		each(o.Unguarded, func(u assess.Unguarded) wireUnguarded {
			return wireUnguarded{u.Controller.Name, u.Controller.Service, len(u.Controller.Endpoints), u.Omitted}
		}),
	}
}

type wireIsolation struct {
	Endpoints  int               `json:"admin_endpoint_count"`
	Isolated   int               `json:"isolated_count"`
	Mechanisms []string          `json:"separate_mechanisms"`
	Roles      []string          `json:"separate_roles"`
	Portals    []wirePortal      `json:"portals"`
	Escapes    []wireAdminEscape `json:"escapes"`
}

type wirePortal struct {
	Service   string `json:"service"`
	Prefix    string `json:"prefix"`
	Endpoints int    `json:"endpoint_count"`
	Isolated  int    `json:"isolated_count"`
}

type wireAdminEscape struct {
	wireRoute
	Service     string        `json:"service"`
	Access      string        `json:"access"`
	Requirement string        `json:"requirement"`
	Deliberate  bool          `json:"deliberate"`
	Location    *wireLocation `json:"location"`
}

func isolationToWire(i assess.Isolation) wireIsolation {
	return wireIsolation{
		i.Endpoints, i.Endpoints - len(i.Escapes), words(i.Mechanisms), words(i.Roles),
		each(i.Portals, func(p assess.Portal) wirePortal { return wirePortal(p) }),
		each(i.Escapes, func(escape assess.Escape) wireAdminEscape {
			e := escape.Endpoint
			return wireAdminEscape{wireRoute{e.Method, e.Route}, e.Service, string(e.Requirement.Level()), e.Requirement.String(), escape.Deliberate, locationToWire(e.Location)}
		}),
	}
}
