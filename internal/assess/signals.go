package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Signal says whether the specification would look further for mechanisms.
// It is only reported, since a scan always looks for the application's own guards.
type Signal struct {
	ShouldRun  bool
	Reason     string
	Confidence float64
}

// CustomSignals suggest that the application has authorization of its own making.
type CustomSignals struct {
	Signal
	// StandardCoverage is the percentage of endpoints that a framework's mechanism guards.
	StandardCoverage   float64
	FrameworksChecked  []string
	FrameworksMatched  []string
	StandardMechanisms []Mechanism
}

func customSignals(result *matrix.Result, mechanisms []Mechanism) CustomSignals {
	s := CustomSignals{FrameworksChecked: result.Checked}
	covered := map[*matrix.Endpoint]bool{}
	for _, m := range mechanisms {
		if m.Custom() {
			continue
		}
		s.StandardMechanisms = append(s.StandardMechanisms, m)
		if !slices.Contains(s.FrameworksMatched, m.Framework) {
			s.FrameworksMatched = append(s.FrameworksMatched, m.Framework)
		}
		for _, b := range m.Behaviors {
			covered[b.Endpoint] = true
		}
	}
	total := len(result.Endpoints)
	coverage := percent(len(covered), total)
	s.StandardCoverage = round(coverage, 1)
	s.Reason = fmt.Sprintf("Standard coverage %.1f%% of %s does not suggest custom patterns", coverage, Plural(total, "endpoint"))
	if coverage < 10 && total > 20 {
		s.Signal = Signal{true, fmt.Sprintf("Standard coverage %.1f%% suggests custom patterns may exist", coverage), 0.9}
	}
	return s
}

// AdminSignals suggest that administration is guarded apart from the rest.
type AdminSignals struct {
	Signal
	Routes, Controllers int
	HasSuperadmin       bool
}

var (
	// The specification's "superadmin" and "sysadmin" both contain "admin".
	adminKeywords = []string{"admin", "management", "console", "dashboard"}
	superadmin    = lazyregexp.New(`(?i)super[-_ ]?(admin|user)|sys(tem)?[-_ ]?admin`)
)

func adminSignals(endpoints []matrix.Endpoint, a *Assessment) AdminSignals {
	var s AdminSignals
	for i := range endpoints {
		text := strings.ToLower(endpoints[i].Route + " " + HandlerName(&endpoints[i]))
		if slices.ContainsFunc(adminKeywords, func(word string) bool { return strings.Contains(text, word) }) {
			s.Routes++
		}
	}
	for _, c := range a.Controllers {
		if strings.Contains(strings.ToLower(c.Name), "admin") {
			s.Controllers++
		}
	}
	s.HasSuperadmin = slices.ContainsFunc(a.Roles.Used, superadmin().MatchString) ||
		slices.ContainsFunc(a.Roles.Permissions, superadmin().MatchString) ||
		slices.ContainsFunc(a.Mechanisms, func(m Mechanism) bool { return superadmin().MatchString(m.Pattern) })
	s.Reason = fmt.Sprintf("Found %d admin routes, %d admin controllers", s.Routes, s.Controllers)
	if s.Routes > 10 || s.Controllers > 3 || s.HasSuperadmin {
		s.ShouldRun, s.Confidence = true, 0.8
	}
	return s
}
