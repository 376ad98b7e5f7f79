package findings

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

var misspeltRole = Rule{
	ID:    "misspelt-role",
	Title: "Roles that look misspelt",
	Description: "A role or permission is used once or twice, and differs by one slip from a name that is used more. " +
		"Nobody may hold it, or it may be one that nobody thinks to withhold.",
	Help: "Correct the name, and declare such names once as constants.",
	Run:  findMisspeltRoles,
}

// A slip is used in at most maxSlips places. A word shorter than shortestWord is one letter from too many others.
const (
	maxSlips     = 2
	shortestWord = 4
)

// A grant is a role or a permission, with the rows that name it.
type grant struct {
	leaf access.Requirement
	name string
	rows []*row
	// places counts the handlers among them.
	places map[matrix.Location]bool
}

func findMisspeltRoles(pass *Pass) {
	for _, s := range pass.services {
		grants := grantsOf(s)
		names, words := newSpeller(), newSpeller()
		usual := map[string]*grant{}
		for _, g := range grants {
			bare := bareName(g.name)
			if other := usual[bare]; other == nil || len(g.places) > len(other.places) {
				usual[bare] = g
			}
			names.add(bare, len(g.places))
			for _, word := range spelling.Words(g.name) {
				words.add(word, len(g.places))
			}
		}
		for _, g := range grants {
			if len(g.places) > maxSlips {
				continue
			}
			bare := bareName(g.name)
			if other := usual[bare]; outnumbers(len(other.places), len(g.places)) {
				g.report(pass, High, other.leaf.Brief(), other)
			} else if meant := names.meant(bare); meant != "" && !g.namedInRoute(bare, meant) {
				g.report(pass, Medium, usual[meant].leaf.Brief(), usual[meant])
			} else if word, meant := words.slipIn(g); meant != "" {
				g.report(pass, Low, fmt.Sprintf("%q, with %q for %q", g.name, meant, word), nil)
			}
		}
	}
}

func grantsOf(s *service) (grants []*grant) {
	byText := map[string]*grant{}
	add := func(r *row, names []string, leaf func(string) access.Requirement) {
		for _, name := range names {
			text := leaf(name).Brief()
			if byText[text] == nil {
				byText[text] = &grant{leaf: leaf(name), name: name, places: map[matrix.Location]bool{}}
				grants = append(grants, byText[text])
			}
			g := byText[text]
			g.rows, g.places[r.Location] = append(g.rows, r), true
		}
	}
	for _, r := range s.own {
		add(r, r.Requirement.Roles(), access.Role)
		add(r, r.Requirement.Permissions(), access.Permission)
	}
	return grants
}

// bareName drops what a framework does not, though people do: case, punctuation, and the prefix of roles.
func bareName(name string) string {
	words := spelling.Words(name)
	if len(words) > 1 && strings.HasPrefix(name, frameworks.Words().RolePrefix) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

func outnumbers(usual, rare int) bool { return usual >= 2*rare && usual >= 2 }

// namedInRoute reports whether the word in which a name differs from another is the name of the resource that it guards.
func (g *grant) namedInRoute(name, other string) bool {
	own := slices.Concat(spelling.Words(g.rows[0].Route), spelling.Words(g.rows[0].Controller))
	return slices.ContainsFunc(strings.Fields(name), func(word string) bool {
		return !slices.Contains(strings.Fields(other), word) && !slices.Contains(own, strings.TrimSuffix(word, "s")) &&
			(slices.Contains(own, word) || slices.Contains(own, word+"s"))
	})
}

func (g *grant) report(pass *Pass, confidence Grade, meant string, usual *grant) {
	describe := func([]hit) account {
		a := account{
			message: fmt.Sprintf("%s looks like a slip for %s", g.leaf.Brief(), meant),
			fix:     fmt.Sprintf("Check that callers can hold %s; if not, write %s.", g.leaf.Brief(), meant),
		}
		if usual != nil {
			a.message += fmt.Sprintf(", which %d handlers use", len(usual.places))
			model := usual.rows[0]
			a.related = []matrix.Step{{Location: usual.site(model), Note: fmt.Sprintf("%s needs %s", model.target(), demand(model))}}
		}
		return a
	}
	for _, r := range g.rows {
		// A rule that admits both spellings knows of both.
		if usual != nil && slices.Contains(slices.Concat(r.Requirement.Roles(), r.Requirement.Permissions()), usual.name) && usual.name != g.name {
			continue
		}
		pass.report(hit{
			row: r, service: r.Service, target: r.target(), location: g.site(r),
			severity: Low, confidence: confidence, weight: knownCause, cause: []string{g.leaf.Brief()}, describe: describe,
		})
	}
}

// site is the guard of a row that names the grant, or else its handler.
func (g *grant) site(r *row) matrix.Location {
	for _, guard := range r.Guards {
		if slices.Contains(slices.Concat(guard.Requirement.Roles(), guard.Requirement.Permissions()), g.name) && guard.Framework != matrix.CustomFramework && guard.Location.File != "" {
			return guard.Location
		}
	}
	return r.Location
}

// A speller finds the commoner text that a rare one is a slip for, without comparing every pair:
// two texts that are one slip apart are equal once at most one letter is dropped from each.
type speller struct {
	uses map[string]int
	near map[string]map[string]bool
}

func newSpeller() *speller { return &speller{map[string]int{}, map[string]map[string]bool{}} }

// shortenings lists a text, and the text without each of its letters. Names that differ in a digit are a series.
func shortenings(text string) []string {
	list := []string{text}
	for i, c := range text {
		if unicode.IsLetter(c) {
			list = append(list, text[:i]+text[i+len(string(c)):])
		}
	}
	return list
}

func (s *speller) add(text string, uses int) {
	const longest = 100
	if s.uses[text] += uses; s.uses[text] > uses || len(text) > longest {
		return
	}
	for _, short := range shortenings(text) {
		if s.near[short] == nil {
			s.near[short] = map[string]bool{}
		}
		s.near[short][text] = true
	}
}

func (s *speller) meant(text string) (meant string) {
	if s.uses[text] > maxSlips || s.near[text] == nil {
		return ""
	}
	for _, short := range shortenings(text) {
		for _, other := range slices.Sorted(maps.Keys(s.near[short])) {
			if len(other) >= shortestWord && outnumbers(s.uses[other], s.uses[text]) && s.uses[other] > s.uses[meant] && spelling.Slip(text, other) {
				meant = other
			}
		}
	}
	return meant
}

// slipIn finds a word of a grant's name that is a slip for a word of many others. Each
// permission of a fine-grained scheme is used about once, so only their words can be compared.
func (s *speller) slipIn(g *grant) (word, meant string) {
	const common = 4
	for _, word := range spelling.Words(g.name) {
		meant := s.meant(word)
		// One changed letter, or an ending, makes too many other good words.
		changed := len(word) == len(meant) && !sameLetters(word, meant)
		if s.uses[meant] >= common && !changed && !strings.HasPrefix(word, meant) && !strings.HasPrefix(meant, word) && !g.namedInRoute(word, meant) {
			return word, meant
		}
	}
	return "", ""
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
