package assess

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// guarded is an endpoint that one guard protects, or a public one if the pattern is empty.
func guarded(route, controller, pattern string, r access.Requirement) matrix.Endpoint {
	e := matrix.Endpoint{Method: "GET", Route: route, Controller: controller, Requirement: r}
	if pattern != "" {
		e.Guards = []matrix.Guard{guard(matrix.TypeDecorator, pattern, "custom", r)}
	}
	return e
}

func needing(requirements ...access.Requirement) *matrix.Result {
	result := &matrix.Result{Services: make([]matrix.Service, 1)}
	for i, r := range requirements {
		result.Endpoints = append(result.Endpoints, guarded(fmt.Sprintf("/r%d", i), "Things", "@needs", r))
	}
	return result
}

func TestAHierarchyIsReadOffTheMatrix(t *testing.T) {
	owner, editor, reader, billing := access.Role("OWNER"), access.Role("EDITOR"), access.Role("READER"), access.Role("BILLING")
	staff, wiki := access.Role("STAFF"), access.Role("WIKI")
	review := Assess(needing(owner, access.Any(owner, editor), access.Any(owner, editor, reader),
		billing, access.Any(owner, billing), staff, access.All(staff, wiki))).RoleReview
	equal(t, "implied", review.Implied, []matrix.Inheritance{{Role: "OWNER", Includes: "EDITOR"}, {Role: "EDITOR", Includes: "READER"}})
	equal(t, "redundant", review.Redundant, nil)
}

func TestNamesThatNoEndpointTellsApartAreRedundant(t *testing.T) {
	p := access.Permission
	review := Assess(needing(access.Any(p("export"), p("download")), access.All(p("edit"), access.Any(p("export"), p("download"))),
		access.All(p("pay"), p("approve")), p("edit"), access.Any(p("view"), p("edit")))).RoleReview
	equal(t, "redundant", review.Redundant, [][]string{{"approve", "pay"}, {"download", "export"}})
}

func TestSimilarNames(t *testing.T) {
	var requirements []access.Requirement
	for _, name := range strings.Fields("ADMIN Administrator EDITOR EDITRO MANAGER MANGER SUPER_ADMIN SuperAdmin TIER1 TIER2 USER") {
		requirements = append(requirements, access.Role(name))
	}
	for _, name := range strings.Fields("read:users user.read user.write post:list host:list") {
		requirements = append(requirements, access.Permission(name))
	}
	a := Assess(needing(requirements...))
	equal(t, "similar", a.RoleReview.Similar,
		[][]string{{"ADMIN", "Administrator"}, {"EDITOR", "EDITRO"}, {"MANAGER", "MANGER"}, {"SUPER_ADMIN", "SuperAdmin"}, {"read:users", "user.read"}})
	contains(t, a.Recommendation.Design, "ADMIN and Administrator")
}

func TestUnusedRoles(t *testing.T) {
	result := needing(access.Any(access.Role("ADMIN"), access.Role("CLERK")))
	result.Services = []matrix.Service{
		{
			Hierarchy: []matrix.Inheritance{{Role: "ADMIN", Includes: "CLERK"}, {Role: "CLERK", Includes: "GUEST"}, {Role: "CLERK", Includes: "TEMP"}},
			Declared:  []matrix.Declaration{{Name: "Role.ADMIN", Used: true}, {Name: "Role.CLERK"}, {Name: "Role.TEMP"}},
		},
		{Declared: []matrix.Declaration{{Name: "Role.ADMIN"}, {Name: "Role.CLERK", Used: true}, {Name: "Role.TEMP"}}},
	}
	review := Assess(result).RoleReview
	equal(t, "unused", review.Unused, []matrix.Declaration{{Name: "Role.TEMP"}, {Name: "GUEST"}})
	equal(t, "redundant", len(review.Redundant), 0)
}

func TestAdminIsolation(t *testing.T) {
	operator, editor, anyone := access.Role("OPERATOR"), access.Role("EDITOR"), access.Public()
	signIn := guarded("/admin/login", "Office", "", anyone)
	signIn.Explicit = true
	a := Assess(&matrix.Result{Endpoints: []matrix.Endpoint{
		guarded("/admin/a", "Office", "@office", operator), guarded("/admin/b", "Office", "@office", operator), guarded("/admin/c", "Office", "@office", operator),
		guarded("/admin/d", "Office", "@role", access.Role("ADMIN")), guarded("/admin/export", "Office", "@role", editor),
		guarded("/admin/odd", "Office", "", access.Unknown("it is not known")), signIn,
		guarded("/purge", "SiteAdminController", "@signed_in", access.Authenticated()),
		guarded("/dashboard", "Home", "@signed_in", access.Authenticated()), guarded("/badminton", "Home", "", anyone),
		guarded("/posts", "Posts", "@role", editor), guarded("/posts/lock", "Posts", "@role", access.Role("ADMIN")),
	}})
	i := a.Isolation
	equal(t, "endpoints", i.Endpoints, 8)
	equal(t, "mechanisms", i.Mechanisms, []string{"@office"})
	equal(t, "roles", i.Roles, []string{"ADMIN", "OPERATOR"})
	equal(t, "portals", i.Portals, []Portal{{Prefix: "/admin", Endpoints: 7, Isolated: 4}})
	var escapes []string
	for _, escape := range i.Escapes {
		escapes = append(escapes, fmt.Sprint(escape.Endpoint.Route, " ", escape.Deliberate))
	}
	equal(t, "escapes", escapes, []string{"/admin/export false", "/admin/odd false", "/admin/login true", "/purge false"})
	contains(t, a.Recommendation.Implementation, "3 admin endpoints")
}

func TestAnAcronymDoesNotHideAnAdminArea(t *testing.T) {
	a := Assess(&matrix.Result{Endpoints: []matrix.Endpoint{guarded("/purge", "CMSAdminController", "", access.Public())}})
	equal(t, "escapes", len(a.Isolation.Escapes), 1)
}

func TestControllersThatAreUnlikeTheRest(t *testing.T) {
	chosen, supplied := guarded("/in", "SignIn", "", access.Public()), guarded("/health", "Library", "", access.Public())
	chosen.Explicit, supplied.Supplied = true, true
	endpoints := []matrix.Endpoint{
		chosen, supplied, guarded("/debug", "Debug", "", access.Public()), guarded("/odd", "Odd", "", access.Unknown("it is not known")),
		guarded("/old", "Legacy", "check", admin),
	}
	for _, name := range []string{"A", "B", "C"} {
		endpoints = append(endpoints, guarded("/"+name, name, "@role", admin))
	}
	var got []string
	o := Assess(&matrix.Result{Endpoints: endpoints}).Outliers
	for _, d := range o.Departing {
		got = append(got, d.Controller.Name+" lacks "+d.Prevailing)
	}
	for _, u := range o.Unguarded {
		got = append(got, fmt.Sprint(u.Controller.Name, " omits ", u.Omitted))
	}
	equal(t, "outliers", got, []string{"Legacy lacks @role", "Debug omits 1", "SignIn omits 0"})
	fewer := slices.Delete(endpoints, len(endpoints)-1, len(endpoints))
	equal(t, "departing where no mechanism prevails", len(Assess(&matrix.Result{Endpoints: fewer}).Outliers.Departing), 0)
}
