package findings

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

var weakerThanSiblings = Rule{
	ID:    "weaker-than-siblings",
	Title: "Weaker than their siblings",
	Description: "An endpoint asks for less than most others on its path, in its controller or router, under its prefix or for its model. " +
		"A guard that each handler has to repeat is easily left off one.",
	Help: "Give it the guard that its siblings have, or record why it needs none.",
	Run:  findWeakerThanSiblings,
}

// loosely weakens the evidence of a family that has an everyday reason to differ.
const loosely = 0.7

// A contrast is how a row differs from one of its families.
type contrast struct {
	family *family
	model  *row
	// stricter counts the siblings that ask for more, and alike those that do not.
	stricter, alike int
	strength        float64
}

func findWeakerThanSiblings(pass *Pass) {
	for _, s := range pass.services {
		habits := map[*family]habit{}
		for _, r := range s.suspects() {
			var best contrast
			for _, f := range s.familiesOf(r) {
				if f.bond == sameService || f.bond > sameController && s.isMostly(f) {
					continue
				}
				c := f.contrast(r)
				if r.tier == someUsers {
					c = f.contrastRoles(r, habits)
				}
				if c.strength > best.strength {
					best = c
				}
				// Where closer kin agree with it, the row is no outlier, whatever more distant ones do.
				if f.bond != samePath && c.alike > 1 && c.alike > c.stricter && f.spansRoutes() {
					break
				}
			}
			if strength := best.strength * r.doubt(best.model); strength >= slight {
				// Reads are a finding of their own, unless they share their path with a write that is as weak.
				writes := s.familiesOf(r)[0].writes[r.tier] > 0
				cause := []string{best.family.key, r.Requirement.Brief(), strconv.FormatBool(writes)}
				pass.suspect(r, strength, hit{cause: cause, describe: best.describe})
			}
		}
	}
}

// isMostly reports whether a family is so much of a large service that being in it means little.
func (s *service) isMostly(f *family) bool {
	const large = 40
	return len(f.rows) > large && 2*len(f.rows) > len(s.own)
}

// spansRoutes reports whether the family has several routes. Rows are sorted by route.
func (f *family) spansRoutes() bool { return f.rows[0].Route != f.rows[len(f.rows)-1].Route }

// contrast compares tiers. A read is compared with reads alone, since many applications guard only their
// writes. A write is compared with writes, and a guarded read counts against it too.
func (f *family) contrast(r *row) contrast {
	c := contrast{family: f, model: f.model(r), stricter: above(f.reads, r.tier), alike: f.reads[r.tier] - 1}
	if r.changes {
		c.stricter, c.alike = c.stricter+above(f.writes, r.tier), f.writes[r.tier]-1
	}
	if r.tier == anyUser {
		// A sibling that is open to all shows as well that the family needs no role.
		if c.alike += f.writes[anyone]; !r.changes {
			c.alike += f.reads[anyone]
		}
	}
	c.strength = majority(c.stricter, c.alike)
	switch {
	case f.bond == samePath && r.changes && above(f.reads, r.tier) > 0 && r.addressesOne():
		c.strength = max(c.strength, telling) // It is easier to change the object than to see it.
	case c.stricter < 2:
		c.strength = 0
	case f.bond == sameRouter, r.tier == anyUser && !r.addressesOne() && f.key == strings.Join(r.segments, "/") && f.bond == samePrefix:
		// One file may route unlike things, and whoever makes a new object cannot yet have a role in it.
		c.strength *= loosely
	}
	return c
}

// addressesOne is false of a POST to a collection, which those who may not list it are often allowed.
func (r *row) addressesOne() bool {
	return r.Method != http.MethodPost || len(r.segments) > 0 && r.segments[len(r.segments)-1] == parameter
}

// A habit is the commonest requirement among a family's writes that need a role.
type habit struct {
	model *row
	count int
}

// contrastRoles finds a write that admits all the roles that nearly all its siblings do, and more.
func (f *family) contrastRoles(r *row, habits map[*family]habit) contrast {
	if !r.changes || f.bond > sameModel {
		return contrast{}
	}
	usual, known := habits[f]
	if !known {
		counts := map[string]int{}
		for _, member := range f.rows {
			if member.tier == someUsers && (member.changes || f.bond == samePath) {
				text := member.Requirement.Brief()
				if counts[text]++; counts[text] > usual.count {
					usual = habit{member, counts[text]}
				}
			}
		}
		habits[f] = usual
	}
	if usual.count < 2 || !usual.model.Requirement.Stricter(r.Requirement) {
		return contrast{}
	}
	// Roles that differ were at least chosen, so they are less likely to be a slip than a guard that is missing.
	alike := max(above(f.writes, anyone)+f.writes[anyone]-usual.count-1, 0)
	return contrast{f, usual.model, usual.count, alike, loosely * majority(usual.count, alike)}
}

func (c contrast) describe(hits []hit) account {
	r := hits[0].row
	if c.stricter == 1 {
		return compared(hits, c.model, ", while %s needs %s", c.model.target(), demand(c.model))
	}
	share := fmt.Sprintf("%d of %d", c.stricter, c.stricter+c.alike)
	if c.alike == 0 && c.stricter == 2 {
		share = "both"
	} else if c.alike == 0 {
		share = fmt.Sprintf("all %d", c.stricter)
	}
	return compared(hits, c.model, ", while %s comparable endpoints %s need %s", share, c.family.label(r), more(r, c.model))
}
