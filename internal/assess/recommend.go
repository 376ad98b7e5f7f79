package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Recommendation is rule-based advice on route-level authorization. It never
// concerns who owns the data behind a route, which the specification leaves out.
type Recommendation struct {
	Title, Summary                    string
	Design, Implementation, Rationale string
}

// generalAdvice stands in where no definition has advice to give.
var generalAdvice = matrix.Advice{
	Design:         "Refuse every request by default and open routes one by one, so that a forgotten endpoint is closed. Map each role to a business function.",
	Implementation: "Use the framework's own authorization: one global rule that requires sign-in, a short list of public routes, and a declared role on each route that needs more.",
	Rationale:      "Rules that the framework applies before a handler runs can be read and tested in one place. Checks inside handlers are easily forgotten, and a gateway cannot tell which handler a path reaches.",
}

var noEndpoints = Recommendation{
	Title:          "No Endpoints Were Found",
	Summary:        "The scan found no endpoints, so it says nothing about this application's authorization. This is not a clean result.",
	Design:         "Check that the scanned folder holds the application's source, and read the diagnostics for files that were skipped.",
	Implementation: "If routes depend on a setting, give it with --set. If the framework has no definition, add one with --frameworks.",
	Rationale:      "Coverage has no meaning until the routes are known.",
}

func recommend(services []matrix.Service, a *Assessment) Recommendation {
	if a.Counts.Total == 0 {
		return noEndpoints
	}
	advice := frameworkAdvice(services)
	return Recommendation{
		Title:          title(a.Counts.Coverage),
		Summary:        summary(a),
		Design:         sentences(roleAdvice(a.Roles), consolidationAdvice(a.RoleReview), outlierAdvice(a.Outliers), documentationAdvice(a.Mechanisms), advice.Design),
		Implementation: sentences(unknownAdvice(a.Counts), omissionAdvice(a.Counts), escapeAdvice(a.Isolation), embeddedAdvice(a.Evaluation.Boundaries), advice.Implementation),
		Rationale:      advice.Rationale,
	}
}

func title(coverage float64) string {
	switch {
	case coverage == 0:
		return "Consider Implementing Route-Level Authorization"
	case coverage < 50:
		return "Consider Expanding Authorization Coverage"
	case coverage < 90:
		return "Consider Protecting Remaining Endpoints"
	}
	return "Authorization Coverage is Strong"
}

func summary(a *Assessment) string {
	c := a.Counts
	all := Plural(c.Total, "endpoint")
	var text string
	switch {
	case c.Protected == 0:
		text = fmt.Sprintf("No authorization mechanisms detected across %s. Implementing route-level authorization is critical for protecting application resources.", all)
	case c.Unprotected == 0:
		text = fmt.Sprintf("Every endpoint has an authorization check (%d of %d).", c.Protected, c.Total)
	default:
		text = fmt.Sprintf("%d of %s (%.1f%%) lack authorization checks. Extending authorization to all sensitive endpoints will improve security posture.", c.Unprotected, all, 100-c.Coverage)
	}
	var among []string
	if n := c.ByLevel[access.LevelPublic] - c.Omitted; n > 0 {
		among = append(among, fmt.Sprintf("%d left public on purpose", n))
	}
	if n := c.ByLevel[access.LevelUnknown]; n > 0 {
		among = append(among, fmt.Sprintf("%d that could not be resolved", n))
	}
	if len(among) > 0 {
		text += " The count includes " + strings.Join(among, " and ") + "."
	}
	return text
}

// frameworkAdvice takes, for each service, the advice of its most specific
// framework that has some. Where services differ, each text names its framework.
func frameworkAdvice(services []matrix.Service) matrix.Advice {
	pick := func(field func(matrix.Advice) string) string {
		var plain, named []string
		for _, s := range services {
			i := slices.IndexFunc(s.Frameworks, func(f matrix.Framework) bool { return field(f.Advice) != "" })
			if i < 0 {
				continue
			}
			if f := s.Frameworks[i]; !slices.Contains(plain, field(f.Advice)) {
				plain = append(plain, field(f.Advice))
				named = append(named, cmp.Or(f.Name, f.ID)+": "+field(f.Advice))
			}
		}
		switch len(plain) {
		case 0:
			return field(generalAdvice)
		case 1:
			return plain[0]
		}
		return sentences(named...)
	}
	return matrix.Advice{
		Design:         pick(func(a matrix.Advice) string { return a.Design }),
		Implementation: pick(func(a matrix.Advice) string { return a.Implementation }),
		Rationale:      pick(func(a matrix.Advice) string { return a.Rationale }),
	}
}

func roleAdvice(r Roles) string {
	if len(r.Generic) == 0 || len(r.DomainSpecific) > 0 {
		return ""
	}
	return fmt.Sprintf("Only generic roles are in use (%s). Add domain-specific roles, named after the jobs that people do, so that each job can be granted without the others.", strings.Join(r.Generic, ", "))
}

func consolidationAdvice(r RoleReview) string {
	var sets []string
	for _, names := range r.Similar {
		sets = append(sets, strings.Join(names, " and "))
	}
	if len(sets) == 0 {
		return ""
	}
	return "Merge the names that look like one (" + strings.Join(sets[:min(len(sets), 3)], "; ") + "), or rename them so that they cannot be confused."
}

func outlierAdvice(o Outliers) string {
	var names []string
	for _, d := range o.Departing {
		if d.Prevailing == o.Departing[0].Prevailing {
			names = append(names, d.Controller.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("Consider guarding %s with %s, as most controllers are, so that a reviewer has one thing to look for.", Some(names, 3), o.Departing[0].Prevailing)
}

func escapeAdvice(i Isolation) string {
	n := 0
	for _, escape := range i.Escapes {
		if !escape.Deliberate {
			n++
		}
	}
	if n == 0 || !i.Isolated() {
		return ""
	}
	return fmt.Sprintf("Review the %s that ordinary callers can reach, and guard the admin area as a whole.", Plural(n, "admin endpoint"))
}

func documentationAdvice(mechanisms []Mechanism) string {
	var texts []string
	for _, kind := range []struct {
		guard matrix.GuardType
		name  string
	}{
		{matrix.TypeMetaAnnotation, "meta-annotations"},
		{matrix.TypeAnnotation, "annotations"},
		{matrix.TypeDecorator, "guards"},
	} {
		var patterns []string
		for _, m := range mechanisms {
			if m.Custom() && m.Type == kind.guard {
				patterns = append(patterns, m.Pattern)
			}
		}
		if len(patterns) > 0 {
			texts = append(texts, fmt.Sprintf("custom %s (%s)", kind.name, Some(patterns, 5)))
		}
	}
	if len(texts) == 0 {
		return ""
	}
	return "Consider documenting the " + strings.Join(texts, " and ") + " for new developers: whom each admits, and when to use it."
}

func unknownAdvice(c Counts) string {
	n := c.ByLevel[access.LevelUnknown]
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("Resolve the %s first: give a missing setting with --set, describe a library with --frameworks, or record the verdict as an override.", Plural(n, "unknown endpoint"))
}

func omissionAdvice(c Counts) string {
	if c.Omitted == 0 {
		return ""
	}
	return fmt.Sprintf("Review the %s that no rule covers: add a guard, or declare that access is public.", Plural(c.Omitted, "endpoint"))
}

func embeddedAdvice(b Boundaries) string {
	if b.Embedded == 0 || b.Assessment == "appropriate" {
		return ""
	}
	return fmt.Sprintf("Move the %s made inside handlers to the route, where a missing one is easy to see.", Plural(b.Embedded, "check"))
}

func sentences(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), " ")
}

// Plural counts a noun whose plural ends in s: "1 endpoint", "2 endpoints".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
