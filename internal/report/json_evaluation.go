package report

import "github.com/whocan-dev/whocan/internal/assess"

// The specification lists this many of the frameworks that were checked.
const maxFrameworksListed = 10

type wireDiscovery struct {
	Custom struct {
		wireSignal
		Signals struct {
			StandardCoverage  float64  `json:"standard_coverage"`
			TotalEndpoints    int      `json:"total_endpoints"`
			FrameworksChecked int      `json:"frameworks_checked"`
			FrameworksMatched []string `json:"frameworks_matched"`
			MechanismsFound   int      `json:"standard_mechanisms_found"`
		} `json:"signals"`
		Context struct {
			FrameworksChecked []string `json:"frameworks_checked"`
			FrameworksMatched []string `json:"frameworks_matched"`
			StandardPatterns  []string `json:"standard_patterns"`
		} `json:"framework_context"`
	} `json:"custom"`
	Admin struct {
		wireSignal
		Signals struct {
			Routes         int  `json:"admin_route_count"`
			Controllers    int  `json:"admin_controller_count"`
			HasSuperadmin  bool `json:"has_superadmin_role"`
			TotalEndpoints int  `json:"total_endpoints"`
		} `json:"signals"`
	} `json:"admin"`
}

type wireSignal struct {
	ShouldRun  bool    `json:"should_run"`
	Reason     string  `json:"reason"`
	Confidence float64 `json:"confidence"`
}

func discoveryToWire(a *assess.Assessment) wireDiscovery {
	var out wireDiscovery
	custom, admin := &out.Custom, &out.Admin
	checked := a.Custom.FrameworksChecked

	custom.wireSignal = wireSignal{a.Custom.ShouldRun, a.Custom.Reason, a.Custom.Confidence}
	custom.Signals.StandardCoverage = a.Custom.StandardCoverage
	custom.Signals.TotalEndpoints = a.Counts.Total
	custom.Signals.FrameworksChecked = len(checked)
	custom.Signals.FrameworksMatched = words(a.Custom.FrameworksMatched)
	custom.Signals.MechanismsFound = len(a.Custom.StandardMechanisms)
	custom.Context.FrameworksChecked = words(checked[:min(len(checked), maxFrameworksListed)])
	custom.Context.FrameworksMatched = words(a.Custom.FrameworksMatched)
	custom.Context.StandardPatterns = each(a.Custom.StandardMechanisms, func(m assess.Mechanism) string { return m.Pattern })

	admin.wireSignal = wireSignal{a.Admin.ShouldRun, a.Admin.Reason, a.Admin.Confidence}
	admin.Signals.Routes = a.Admin.Routes
	admin.Signals.Controllers = a.Admin.Controllers
	admin.Signals.HasSuperadmin = a.Admin.HasSuperadmin
	admin.Signals.TotalEndpoints = a.Counts.Total
	return out
}

type wireEvaluation struct {
	Consistency     wireConsistency     `json:"consistency"`
	Centralization  wireCentralization  `json:"centralization"`
	Boundaries      wireBoundaries      `json:"boundaries"`
	Maintainability wireMaintainability `json:"maintainability"`
}

type wireConsistency struct {
	Coverage             float64  `json:"coverage_percentage"`
	Protected            int      `json:"protected_count"`
	Unprotected          int      `json:"unprotected_count"`
	MultiplePatterns     int      `json:"multiple_patterns_count"`
	UnprotectedEndpoints []string `json:"unprotected_endpoints"`
	Assessment           string   `json:"assessment"`
}

type wireCentralization struct {
	Approaches  int            `json:"approach_count"`
	Types       []string       `json:"mechanism_types"`
	PerType     map[string]int `json:"mechanisms_per_type"`
	Centralized bool           `json:"is_centralized"`
	Assessment  string         `json:"assessment"`
}

type wireBoundaries struct {
	Locations  wireBoundaryLocations `json:"boundary_locations"`
	Score      float64               `json:"boundary_score"`
	Assessment string                `json:"assessment"`
}

type wireBoundaryLocations struct {
	Controller int `json:"controller_level"`
	Method     int `json:"method_level"`
	Gateway    int `json:"gateway_level"`
	Embedded   int `json:"embedded"`
}

type wireMaintainability struct {
	Declarative       int     `json:"declarative_count"`
	Imperative        int     `json:"imperative_count"`
	DeclarativeRatio  float64 `json:"declarative_ratio"`
	AverageComplexity float64 `json:"average_complexity"`
	Assessment        string  `json:"assessment"`
}

func evaluationToWire(e assess.Evaluation, c assess.Counts) wireEvaluation {
	even, central, b, m := e.Consistency, e.Centralization, e.Boundaries, e.Maintainability
	perType := map[string]int{}
	for kind, n := range central.PerType {
		perType[string(kind)] = n
	}
	return wireEvaluation{
		wireConsistency{c.Coverage, c.Protected, c.Unprotected, even.MultiplePatterns, words(even.Unprotected), even.Assessment},
		wireCentralization{len(central.Types), words(central.Types), perType, central.Centralized, central.Assessment},
		wireBoundaries{wireBoundaryLocations{b.Controller, b.Method, b.Gateway, b.Embedded}, b.Score, b.Assessment},
		wireMaintainability{m.Declarative, m.Imperative, m.DeclarativeRatio, m.AverageComplexity, m.Assessment},
	}
}
