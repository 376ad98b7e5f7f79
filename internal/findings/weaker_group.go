package findings

import (
	"slices"
	"strings"
)

var weakerGroup = Rule{
	ID:    "weaker-group",
	Title: "Groups that are weaker than their peers",
	Description: "Every endpoint of a controller asks for less than most controllers beside it do. " +
		"A guard that is declared once for each class or router is easily left off a whole one.",
	Help: "Guard the whole group as its peers are guarded, or record why it needs less.",
	Run:  findWeakerGroups,
}

// fewestPeers is the least number of other controllers that make a habit.
const fewestPeers = 3

// A power is the most that a group lets a caller do. Groups are compared with those that have the same.
type power uint8

const (
	reads power = iota
	writes
	deletes
)

// powers words each power, and says how far a difference is likely to be a slip. Controllers
// differ by design more often than the endpoints of one do, and those that only read most often.
var powers = [...]struct {
	verb   string
	likely float64
}{reads: {"only read", 0.55}, writes: {"write", 0.7}, deletes: {"delete", 0.9}}

// A group is the rows of one controller, less those that have a reason to ask for little.
type group struct {
	rows []*row
	// strictest is the row in the highest tier, and start the segments that all the routes share.
	strictest *row
	start     []string
	power     power
}

// An area is the groups of one power below one prefix.
type area struct {
	prefix string
	power  power
}

// peers counts an area's groups by their highest tier, and keeps a model of each.
type peers struct {
	count  [tiers]int
	models [tiers]*row
}

func (p *peers) total() int { return p.count[anyone] + above(p.count, anyone) }

func findWeakerGroups(pass *Pass) {
	for _, s := range pass.services {
		groups, areas := groupsOf(s), map[area]*peers{}
		for _, g := range groups {
			for _, a := range g.areas() {
				if areas[a] == nil {
					areas[a] = &peers{}
				}
				p, t := areas[a], g.strictest.tier
				if p.count[t]++; p.models[t] == nil {
					p.models[t] = g.strictest
				}
			}
		}
		for _, g := range groups {
			around := g.areas()
			if i := slices.IndexFunc(around, func(a area) bool { return areas[a].total() > fewestPeers }); i >= 0 {
				g.compare(pass, areas[around[i]], around[i].prefix)
			}
		}
	}
}

// areas lists those that the group is in, the narrowest first.
func (g *group) areas() (list []area) {
	for n := min(len(g.start), maxDepth); n >= 0; n-- {
		list = append(list, area{strings.Join(g.start[:n], "/"), g.power})
	}
	return list
}

func groupsOf(s *service) (groups []*group) {
	byController := map[string]*group{}
	for _, r := range s.own {
		if r.content() || r.controller == "" {
			continue
		}
		g := byController[r.controller]
		if g == nil {
			g = &group{strictest: r, start: r.segments}
			byController[r.controller], groups = g, append(groups, g)
		}
		g.rows, g.start = append(g.rows, r), commonStart(g.start, r.segments)
		if r.destroys {
			g.power = deletes
		} else if r.changes {
			g.power = max(g.power, writes)
		}
		if r.tier > g.strictest.tier {
			g.strictest = r
		}
	}
	return groups
}

func (g *group) compare(pass *Pass, p *peers, prefix string) {
	level := g.strictest.tier
	stricter, others := above(p.count, level), p.total()-1
	if stricter < fewestPeers || slices.ContainsFunc(g.rows, func(r *row) bool { return !r.certain }) {
		return
	}
	model, where := p.models[someUsers], "in the application"
	if level == anyone && p.count[anyUser] > p.count[someUsers] {
		model = p.models[anyUser]
	}
	if prefix != "" {
		where = "under " + g.strictest.prefix(strings.Count(prefix, "/")+1)
	}
	describe := func(hits []hit) account {
		return compared(hits, model, ", and nothing in %s needs more, while %d of the %d other controllers %s that %s need %s",
			g.strictest.Controller, stricter, others, where, powers[g.power].verb, more(g.strictest, model))
	}
	strength := powers[g.power].likely * majority(stricter, others-stricter)
	if slices.ContainsFunc(g.rows, func(r *row) bool { return r.Ownership }) && level == anyUser {
		strength *= loosely // Its objects belong to their users, who need no role for them.
	}
	for _, r := range g.rows {
		// Where a group writes, its reads are often meant to be more open.
		if r.tier == level && r.changes == (g.power > reads) && strength >= slight {
			pass.suspect(r, strength, hit{cause: []string{r.controller, r.Requirement.Brief()}, describe: describe})
		}
	}
}
