// Package assess answers questions about a scan's result. Assess carries out the
// three phases of the endpoint authorization specification; Correct applies a
// user's overrides; Filter and Lookup pick rows out of the matrix.
//
// An endpoint counts as protected only if its requirement proves it, so an
// unknown one never does. Everything here takes time linear in the endpoints.
package assess

import (
	"strconv"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// An Assessment is the specification's view of one scan. Its endpoints point
// into the result that it was made from.
type Assessment struct {
	Counts Counts

	// Mechanisms has the standard ones first, and within each group the most used.
	Mechanisms []Mechanism
	Custom     CustomSignals
	Admin      AdminSignals
	Isolation  Isolation

	Evaluation Evaluation

	Roles          Roles
	RoleReview     RoleReview
	Controllers    []Controller
	Outliers       Outliers
	Defense        Defense
	Recommendation Recommendation
}

// Assess discovers the mechanisms in a result, evaluates them and recommends what to do.
func Assess(result *matrix.Result) *Assessment {
	a := &Assessment{
		Counts:      count(result.Endpoints),
		Mechanisms:  mechanisms(result.Endpoints),
		Roles:       roles(result.Endpoints),
		Controllers: controllers(result.Endpoints),
	}
	a.Custom = customSignals(result, a.Mechanisms)
	a.Admin = adminSignals(result.Endpoints, a)
	a.Isolation = isolation(result.Endpoints, a.Mechanisms)
	a.RoleReview = reviewRoles(result, a.Roles)
	a.Outliers = outliers(a.Controllers)
	a.Evaluation = evaluate(result.Endpoints, a.Mechanisms, a.Counts)
	a.Defense = defense(result.Services, a.Mechanisms)
	a.Recommendation = recommend(result.Services, a)
	return a
}

// Counts are the totals of the access matrix.
type Counts struct {
	Total, Protected int
	// Unprotected includes the unknown endpoints.
	Unprotected int
	ByLevel     map[access.Level]int
	// Omitted counts the public endpoints that the application did not choose to open.
	Omitted int
	// Partial counts the protected endpoints that may need more than is known.
	Partial int
	// Coverage is a percentage with one decimal, and 0 if there are no endpoints.
	Coverage float64
}

func count(endpoints []matrix.Endpoint) Counts {
	c := Counts{Total: len(endpoints), ByLevel: map[access.Level]int{}}
	for i := range endpoints {
		e := &endpoints[i]
		level := e.Requirement.Level()
		c.ByLevel[level]++
		if level.Protected() {
			c.Protected++
		}
		if OpenByOmission(e) {
			c.Omitted++
		}
		if e.Requirement.Partial() {
			c.Partial++
		}
	}
	c.Unprotected = c.Total - c.Protected
	c.Coverage = round(percent(c.Protected, c.Total), 1)
	return c
}

// OpenByOmission reports whether e is public although the application never said so.
func OpenByOmission(e *matrix.Endpoint) bool {
	return !e.Explicit && e.Requirement.Level() == access.LevelPublic
}

// Writes reports whether an endpoint with this method may change something.
func Writes(method string) bool {
	return method != "GET" && method != "HEAD" && method != "OPTIONS" && method != "TRACE"
}

// Key names an endpoint as the specification does: "GET /api/users".
func Key(e *matrix.Endpoint) string { return e.Method + " " + e.Route }

// HandlerName is the short name of e's handler: "UserController.delete".
func HandlerName(e *matrix.Endpoint) string {
	if e.Controller == "" || e.Action == "" {
		return e.Controller + e.Action
	}
	return e.Controller + "." + e.Action
}

func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func percent(part, whole int) float64 { return ratio(part, whole) * 100 }

// round rounds as the specification's Python does: on the exact value, halves to even.
func round(x float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', decimals, 64), 64)
	return rounded
}
