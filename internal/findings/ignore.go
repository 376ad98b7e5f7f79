package findings

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Source is where an Ignore is written, spelt as in reports.
type Source string

// The sources.
const (
	FromComment  Source = "comment"
	FromConfig   Source = "config"
	FromBaseline Source = "baseline"
)

// An Ignore is a person's decision that a finding need not be shown.
type Ignore struct {
	Source Source
	// Rule is the ID of the rule that it silences.
	Rule string
	// Target, Service and Fingerprint narrow what it hides. Each may be empty. In the
	// configuration, a Target whose path ends in /* covers all below it.
	Target      assess.Target
	Service     string
	Fingerprint string
	// Access is what the endpoint asked for when a baseline was written. The entry does not hide one that has become more open.
	Access access.Level
	// Reason may be empty only in a baseline.
	Reason string
	// Location is the comment or the entry itself.
	Location matrix.Location

	// first and last are the lines of its file that a comment speaks of, and fault says why it is not valid.
	first, last int
	fault       string
}

// Suppressed is a finding that an Ignore hides. If the Ignore covers only some
// endpoints of a finding, Endpoints holds those, and the rest stay active.
type Suppressed struct {
	Finding
	By Ignore
}

// A StaleIgnore hides nothing.
type StaleIgnore struct {
	Ignore
	// Message says why, and what to do about it.
	Message string
}

// Sifted is what becomes of findings under a list of ignores.
type Sifted struct {
	Active     []Finding
	Suppressed []Suppressed
	Stale      []StaleIgnore
}

// Sift hides what the ignores cover, endpoint by endpoint, so that an endpoint which later joins a finding
// is shown. Found must come from Find. Of two ignores that cover one endpoint the earlier hides it.
func Sift(found []Finding, ignores []Ignore) (sifted Sifted) {
	index, used := indexIgnores(ignores), make([]bool, len(ignores))
	// outgrown marks the entries of a baseline whose endpoint has become more open, and covered the ignores that an earlier one forestalls.
	outgrown, covered := make([]bool, len(ignores)), make([]bool, len(ignores))
	for _, f := range found {
		var active []hit
		var order []int
		hidden := map[int][]hit{}
		for _, h := range f.hits {
			by := -1
			for _, i := range index.candidates(h) {
				switch {
				case !ignores[i].covers(f, h):
				case h.moreOpenThan(ignores[i].Access):
					outgrown[i] = true
				case by < 0:
					by, used[i] = i, true
				default:
					covered[i] = true
				}
			}
			if by < 0 {
				active = append(active, h)
			} else if hidden[by] = append(hidden[by], h); len(hidden[by]) == 1 {
				order = append(order, by)
			}
		}
		if len(active) > 0 {
			sifted.Active = append(sifted.Active, f.about(active))
		}
		for _, i := range order {
			sifted.Suppressed = append(sifted.Suppressed, Suppressed{f.about(hidden[i]), ignores[i]})
		}
	}
	rank(sifted.Active)
	for i, ignore := range ignores {
		if !used[i] {
			sifted.Stale = append(sifted.Stale, StaleIgnore{ignore, ignore.whyStale(outgrown[i], covered[i])})
		}
	}
	return sifted
}

func (ig Ignore) whyStale(outgrown, covered bool) string {
	switch {
	case ig.fault != "":
		return ig.fault
	case outgrown:
		return "the endpoint has become more open than " + string(ig.Access) + ", so its finding is shown again"
	case covered:
		return "another ignore already hides all that it covers; remove it"
	case ig.Source == FromComment:
		return "no finding of this rule is about the code that it stands at; move or remove it"
	}
	return "it matches no finding; remove it"
}

func (ig Ignore) covers(f Finding, h hit) bool {
	// Which of several rules reports an endpoint may change with its neighbours. The decision about it stands.
	if ig.fault != "" || ig.Rule != h.rule.ID && !slices.Contains(h.seconded, ig.Rule) {
		return false
	}
	if ig.Source == FromComment {
		return slices.ContainsFunc(h.places(), func(at matrix.Location) bool {
			return at.File == ig.Location.File && ig.first <= at.Line && at.Line <= ig.last
		})
	}
	if !ig.coversService(f) || ig.Fingerprint != "" && ig.Fingerprint != f.Fingerprint {
		return false
	}
	if ig.Target.Method != "" && ig.Target.Method != h.target.Method {
		return false
	}
	if prefix, below := ig.prefix(); below {
		return strings.HasPrefix(pathKey(h.target.Path)+"/", pathKey(prefix)+"/")
	}
	return ig.Target.Path == "" || pathKey(ig.Target.Path) == pathKey(h.target.Path)
}

func (ig Ignore) coversService(f Finding) bool {
	return ig.Service == "" || ig.Service == f.Service || ig.Service == folderService && f.ofFolder
}

// prefix is the path below which an entry of the configuration covers everything.
func (ig Ignore) prefix() (path string, ok bool) {
	if ig.Source != FromConfig || !strings.HasSuffix(ig.Target.Path, "*") {
		return "", false
	}
	return strings.CutSuffix(strings.TrimRight(ig.Target.Path, "*"), "/")
}

// pathKey is equal for paths that differ only in their parameters' names and a final slash.
func pathKey(path string) string {
	return strings.TrimSuffix(assess.Target{Path: path}.Shape().Path, "/")
}

// places are the lines at which a comment can speak of a hit.
func (h hit) places() []matrix.Location {
	if h.row == nil {
		return []matrix.Location{h.location}
	}
	return []matrix.Location{h.location, h.row.Location, h.row.Registered}
}

// access is the verdict on the hit's endpoint, and empty if it has none.
func (h hit) access() access.Level {
	if h.row == nil {
		return ""
	}
	return h.row.Requirement.Level()
}

func (h hit) moreOpenThan(level access.Level) bool {
	return h.row != nil && slices.Index(access.Levels(), h.access()) < slices.Index(access.Levels(), level)
}

// An ignoreIndex finds the ignores that may cover a hit without trying each, since a baseline may have thousands.
type ignoreIndex struct {
	byFile, byPath map[string][]int
	broad          []int
}

func indexIgnores(ignores []Ignore) ignoreIndex {
	x := ignoreIndex{byFile: map[string][]int{}, byPath: map[string][]int{}}
	for i, ig := range ignores {
		if _, below := ig.prefix(); ig.Source == FromComment {
			x.byFile[ig.Location.File] = append(x.byFile[ig.Location.File], i)
		} else if below || ig.Target.Path == "" {
			x.broad = append(x.broad, i)
		} else {
			x.byPath[pathKey(ig.Target.Path)] = append(x.byPath[pathKey(ig.Target.Path)], i)
		}
	}
	return x
}

func (x ignoreIndex) candidates(h hit) []int {
	list := slices.Concat(x.broad, x.byPath[pathKey(h.target.Path)])
	for _, at := range h.places() {
		list = append(list, x.byFile[at.File]...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Accept lists the entries of a baseline that would hide a finding: one for each endpoint.
func Accept(result *matrix.Result, f Finding) (entries []Ignore) {
	listed := map[assess.Target]bool{}
	for _, h := range f.hits {
		entry := Ignore{Source: FromBaseline, Rule: f.Rule.ID, Target: h.target, Service: EntryService(result, f), Access: h.access()}
		if !listed[h.target] {
			listed[h.target], entries = true, append(entries, entry)
		}
	}
	return entries
}

// folderService stands for the service that is named after the scanned folder, since each clone may name that differently.
const folderService = "."

// EntryService is what a baseline calls the service of a finding. It is empty if there is no other.
func EntryService(result *matrix.Result, f Finding) string {
	switch {
	case len(result.Services) <= 1:
		return ""
	case f.ofFolder && f.Service == result.Name:
		return folderService
	}
	return f.Service
}

// isFolder reports whether a service is the only one at the top of the scanned folder or, of several, the one named after it.
func isFolder(result *matrix.Result, service string) bool {
	var top []string
	for _, s := range result.Services {
		if s.Dir == "." {
			top = append(top, s.Name)
		}
	}
	return slices.Contains(top, service) && (len(top) == 1 || service == result.Name)
}
