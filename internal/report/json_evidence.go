package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

type wireEvidence struct {
	Mechanisms         []wireMechanism        `json:"mechanisms"`
	Consolidation      wireConsolidation      `json:"consolidation"`
	Discovery          wireDiscovery          `json:"discovery"`
	Matrix             wireMatrix             `json:"access_control_matrix"`
	Roles              wireRoles              `json:"roles"`
	PatternConsistency wirePatternConsistency `json:"pattern_consistency"`
	AdminIsolation     wireIsolation          `json:"admin_isolation"`
	Evaluation         wireEvaluation         `json:"evaluation"`
	CoverageMetrics    wireCoverage           `json:"coverage_metrics"`
}

type wireMechanism struct {
	Type        string   `json:"type"`
	Pattern     string   `json:"pattern"`
	Framework   string   `json:"framework"`
	Category    string   `json:"category"`
	Patterns    []string `json:"patterns"`
	Description string   `json:"description"`
	UsageCount  int      `json:"usage_count"`
	Count       int      `json:"count"`
	Underlying  *string  `json:"underlying_mechanism"`
	// CoverageEstimate is "global" or "partial" for a mechanism in front of the handlers.
	CoverageEstimate *string        `json:"coverage_estimate"`
	Examples         []string       `json:"examples"`
	Behaviors        []wireBehavior `json:"behaviors"`
}

type wireBehavior struct {
	Controller    string   `json:"controller"`
	Method        string   `json:"method"`
	Route         string   `json:"route"`
	HTTPMethod    string   `json:"httpMethod"`
	Service       string   `json:"service"`
	Authorization string   `json:"authorization"`
	Mechanism     string   `json:"mechanism"`
	Roles         []string `json:"roles"`
	Permissions   []string `json:"permissions"`
}

type wireConsolidation struct {
	Mechanisms         []string `json:"mechanisms"`
	TotalMechanisms    int      `json:"total_mechanisms"`
	ProtectedEndpoints int      `json:"protected_endpoints"`
	TotalEndpoints     int      `json:"total_endpoints"`
	Coverage           float64  `json:"coverage"`
}

type wireMatrix struct {
	Endpoints   []wireEndpoint `json:"endpoints"`
	Protected   int            `json:"protected_count"`
	Unprotected int            `json:"unprotected_count"`
	Coverage    float64        `json:"coverage_percentage"`
}

type wireRoles struct {
	Used                []string        `json:"used"`
	Generic             []string        `json:"generic"`
	DomainSpecific      []string        `json:"domain_specific"`
	GenericCount        int             `json:"generic_count"`
	DomainSpecificCount int             `json:"domain_specific_count"`
	UsageDetails        []wireRoleUsage `json:"usage_details"`
	Permissions         []string        `json:"permissions"`
	wireRoleReview
}

type wireRoleUsage struct {
	Role       string   `json:"role"`
	UsageCount int      `json:"usage_count"`
	Endpoints  []string `json:"endpoints"`
}

type wirePatternConsistency struct {
	Controllers []wireController `json:"controllers"`
	Departures  int              `json:"departure_count"`
	Unprotected int              `json:"unprotected_controller_count"`
	wireOutliers
}

type wireController struct {
	Controller string           `json:"controller"`
	Service    string           `json:"service"`
	Endpoints  int              `json:"endpoint_count"`
	Protected  int              `json:"protected_count"`
	Mechanisms []wirePatternUse `json:"mechanisms"`
	Usual      []string         `json:"usual_mechanisms"`
	Departures []wireDeparture  `json:"departures"`
}

type wirePatternUse struct {
	Pattern string `json:"pattern"`
	Count   int    `json:"count"`
}

type wireDeparture struct {
	wireRoute
	Access     string   `json:"access"`
	Mechanisms []string `json:"mechanisms"`
	Missing    []string `json:"missing"`
}

type wireCoverage struct {
	Total       int     `json:"total_endpoints"`
	Protected   int     `json:"protected"`
	Unprotected int     `json:"unprotected"`
	Coverage    float64 `json:"coverage"`
}

func evidenceToWire(s *Scan, rows []*matrix.Endpoint) wireEvidence {
	a, c := s.Assessment, s.Assessment.Counts
	patterns := each(a.Mechanisms, func(m assess.Mechanism) string { return m.Pattern })
	endpoints := each(rows, func(e *matrix.Endpoint) wireEndpoint {
		out := endpointToWire(e, s.Marks)
		if s.Filter.Caller != nil {
			if out.CanCall = "yes"; s.Filter.Keeps(e) == access.Maybe {
				out.CanCall = "maybe"
			}
		}
		return out
	})
	return wireEvidence{
		Mechanisms:         each(a.Mechanisms, func(m assess.Mechanism) wireMechanism { return mechanismToWire(m, c) }),
		Consolidation:      wireConsolidation{patterns, len(patterns), c.Protected, c.Total, c.Coverage},
		Discovery:          discoveryToWire(a),
		Matrix:             wireMatrix{endpoints, c.Protected, c.Unprotected, c.Coverage},
		Roles:              rolesToWire(a.Roles, a.RoleReview),
		PatternConsistency: controllersToWire(a.Controllers, a.Outliers),
		AdminIsolation:     isolationToWire(a.Isolation),
		Evaluation:         evaluationToWire(a.Evaluation, c),
		CoverageMetrics:    wireCoverage{c.Total, c.Protected, c.Unprotected, c.Coverage},
	}
}

func mechanismToWire(m assess.Mechanism, c assess.Counts) wireMechanism {
	out := wireMechanism{
		Type: string(m.Type), Pattern: m.Pattern, Framework: m.Framework,
		Category: m.Category(), Patterns: []string{m.Pattern}, Description: m.Description,
		UsageCount: len(m.Behaviors), Count: len(m.Behaviors),
		Underlying: orNull(m.Underlying), Examples: words(m.Examples),
		Behaviors: each(m.Behaviors, func(b assess.Behavior) wireBehavior {
			e := b.Endpoint
			return wireBehavior{
				Controller: e.Controller, Method: e.Action, Route: e.Route, HTTPMethod: e.Method, Service: e.Service,
				Authorization: assess.Authorization(e.Requirement.Level()), Mechanism: m.Pattern,
				Roles: words(b.Requirement.Roles()), Permissions: words(b.Requirement.Permissions()),
			}
		}),
	}
	if m.AtGateway() {
		if out.CoverageEstimate = orNull("partial"); len(m.Behaviors) == c.Protected && c.Omitted == 0 {
			out.CoverageEstimate = orNull("global")
		}
	}
	return out
}

func rolesToWire(r assess.Roles, review assess.RoleReview) wireRoles {
	return wireRoles{
		Used: words(r.Used), Generic: words(r.Generic), DomainSpecific: words(r.DomainSpecific),
		GenericCount: len(r.Generic), DomainSpecificCount: len(r.DomainSpecific),
		UsageDetails: each(r.Used, func(role string) wireRoleUsage {
			return wireRoleUsage{role, len(r.Endpoints[role]), r.Endpoints[role]}
		}),
		Permissions: words(r.Permissions), wireRoleReview: roleReviewToWire(review),
	}
}

func controllersToWire(controllers []assess.Controller, outliers assess.Outliers) wirePatternConsistency {
	out := wirePatternConsistency{Controllers: each(controllers, controllerToWire), wireOutliers: outliersToWire(outliers)}
	for _, c := range controllers {
		out.Departures += len(c.Departures)
		if c.Protected == 0 {
			out.Unprotected++
		}
	}
	return out
}

func controllerToWire(c assess.Controller) wireController {
	patterns := slices.SortedFunc(maps.Keys(c.Uses), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.Uses[b], c.Uses[a]), cmp.Compare(a, b))
	})
	return wireController{
		Controller: c.Name, Service: c.Service, Endpoints: len(c.Endpoints), Protected: c.Protected,
		Mechanisms: each(patterns, func(p string) wirePatternUse { return wirePatternUse{p, c.Uses[p]} }),
		Usual:      words(c.Usual),
		Departures: each(c.Departures, func(d assess.Departure) wireDeparture {
			e := d.Endpoint
			return wireDeparture{wireRoute{e.Method, e.Route}, string(e.Requirement.Level()), words(assess.Patterns(e)), d.Missing}
		}),
	}
}

func metricsToWire(c assess.Counts) wireMetrics {
	byAccess := map[string]int{}
	for _, level := range access.Levels() {
		byAccess[string(level)] = c.ByLevel[level]
	}
	return wireMetrics{c.Total, c.Protected, c.Unprotected, c.Coverage, byAccess, c.Omitted, c.Partial}
}
