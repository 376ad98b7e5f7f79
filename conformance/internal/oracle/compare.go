package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Compare lists every way in which a scan's endpoints differ from an observation.
// Each line starts with the kind of difference.
func Compare(observed Observation, endpoints []matrix.Endpoint) []string {
	var differences []string
	predicted := map[string]matrix.Endpoint{}
	for _, endpoint := range endpoints {
		if endpoint.Supplied {
			continue
		}
		key := endpoint.Method + " " + endpoint.Route
		if _, seen := predicted[key]; seen {
			differences = append(differences, "duplicate: "+key+" has several rows in the scan")
		}
		predicted[key] = endpoint
	}

	// A row for one method comes before the ANY row of the same route.
	surplus := map[string]matrix.Endpoint{}
	for _, endpoint := range predicted {
		for _, method := range expand(endpoint.Method) {
			key := method + " " + endpoint.Route
			if _, own := predicted[key]; !own || endpoint.Method == method {
				surplus[key] = endpoint
			}
		}
	}
	for _, row := range observed.Rows {
		key := row.Method + " " + row.Route
		endpoint, found := surplus[key]
		if !found {
			differences = append(differences, "missing: "+key+" is served, but is not in the scan")
			continue
		}
		delete(surplus, key)
		differences = append(differences, compareRow(row, observed.Identities, endpoint.Requirement)...)
	}
	for _, key := range slices.Sorted(maps.Keys(surplus)) {
		differences = append(differences, "surplus: "+key+" is in the scan, but is not served")
	}
	return differences
}

func compareRow(row Row, identities []Identity, requirement access.Requirement) []string {
	var falseSafe, falseOpen, undecided []string
	for _, identity := range identities {
		caller := identity.Caller
		if identity.Superuser {
			caller.Permissions = requirement.Permissions()
		}
		path, admitted := row.Admitted[identity.Name]
		switch answer := requirement.Admits(caller); {
		case answer == access.Maybe:
			undecided = append(undecided, identity.Name)
		case answer == access.No && admitted:
			falseSafe = append(falseSafe, identity.Name+" at "+path)
		case answer == access.Yes && !admitted:
			falseOpen = append(falseOpen, identity.Name)
		}
	}
	var differences []string
	report := func(kind, verb string, names []string) {
		if len(names) > 0 {
			differences = append(differences, fmt.Sprintf("%s: %s %s is %q in the scan, %s %s",
				kind, row.Method, row.Route, requirement, verb, strings.Join(names, ", ")))
		}
	}
	report("false-safe", "but served", falseSafe)
	report("false-open", "but refused", falseOpen)
	report("undecided", fmt.Sprintf("because of %q, for", requirement.Reasons()), undecided)
	return differences
}
