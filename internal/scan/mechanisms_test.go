package scan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAMarkerAnnotationIsReportedWithWhatEnforcesIt(t *testing.T) {
	for _, c := range []struct {
		fixture, endpoint string
		want              []string
	}{
		{"interception/aspects", "GET /admin", []string{"custom annotation @NeedsRole (aspect Roles)"}},
		{"interception/aspects", "GET /back/list", []string{"custom interceptor BackOffice (app.BackOffice)"}},
		{"interception/markers", "GET /api/plain", []string{"custom interceptor Door (Door)", "custom annotation @NeedsRole (interceptor Door)"}},
		{"jaxrs/filters", "GET /v1/notes/root", []string{"custom filter Tokens (app.one.Tokens)", "custom annotation @RootOnly (filter Roots)"}},
		{"jaxrs/web-xml", "GET /rest/cdi/on", []string{"custom annotation @StaffAccess (interceptor Staff)"}},
		{"jaxrs/quarkus", "GET /app/api/marked/admin", []string{"quarkus annotation @RolesAllowed ()"}},
		{"jaxrs/resources", "GET /api/orders", []string{"jaxrs annotation @RolesAllowed ()"}},
		{"shiro/chains", "POST /api/orders", []string{"custom filter Token (Token)", "shiro annotation @RequiresPermissions ()"}},
		{"sa-token/rules", "GET /ops/state", []string{"sa-token filter SaServletFilter ()"}},
	} {
		var got []string
		for _, e := range scanFiles(t, readFixture(t, "testdata/"+c.fixture+".txtar").files, nil).Endpoints {
			for _, g := range e.Guards {
				if guard := fmt.Sprintf("%s %s %s (%s)", g.Framework, g.Type, g.Pattern, g.Underlying); e.Method+" "+e.Route == c.endpoint && !slices.Contains(got, guard) {
					got = append(got, guard)
				}
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s in %s (-want +got):\n%s", c.endpoint, c.fixture, diff)
		}
	}
}
