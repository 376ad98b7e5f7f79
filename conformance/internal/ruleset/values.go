package ruleset

import (
	"slices"
	"strings"
)

// unnamed is a segment that only a wildcard matches.
const unnamed = "zz"

// Values lists what to try for a variable of a route: one value of each kind that
// the set's patterns tell apart. It is an oracle.Values.
func (s Set) Values(_ string, segment int, rest bool) []string {
	segment -= strings.Count(s.contextPath, "/")
	if !rest {
		// The number is for variables that take nothing else.
		return distinct(append(s.samples(segment), "7"))
	}
	// The rest of a path may be empty, end in a slash, or be longer than every pattern.
	longest := 0
	for _, pattern := range s.patterns() {
		longest = max(longest, len(segments(strings.TrimSuffix(pattern, "/**"))))
	}
	values, level := []string{"", "/"}, []string{""}
	for ; segment <= max(longest, 2); segment++ {
		var next []string
		for _, prefix := range level {
			for _, sample := range s.samples(segment) {
				next = append(next, prefix+"/"+sample)
				values = append(values, prefix+"/"+sample, prefix+"/"+sample+"/")
			}
		}
		level = next
	}
	return values
}

// samples gives a value that each pattern matches in this segment, and one that none names.
func (s Set) samples(segment int) []string {
	samples := []string{unnamed}
	for _, pattern := range s.patterns() {
		parts := segments(pattern)
		if segment >= len(parts) {
			continue
		}
		switch part := parts[segment]; {
		case part == csv:
			samples = append(samples, unnamed+".csv")
		case strings.Contains(part, "[0-9]"):
			samples = append(samples, "7")
		case part != "" && !strings.ContainsAny(part, "*{"):
			samples = append(samples, part)
		}
	}
	return distinct(samples)
}

func (s Set) patterns() []string {
	patterns := slices.Clone(s.ignored)
	for _, c := range s.chains {
		patterns = append(patterns, c.patterns...)
		for _, r := range c.rules {
			patterns = append(patterns, r.patterns...)
		}
	}
	return patterns
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
