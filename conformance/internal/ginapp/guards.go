package ginapp

import (
	"fmt"
	"strconv"
	"strings"
)

// A guard is a middleware that tests the caller, whether or not it manages to stop one.
// Its name says nothing of what it does.
type guard struct {
	// expression names it, as seen from outside its package.
	expression string
	// takesRole is true of a factory, which is to be called with a role.
	takesRole bool
	// needsLoader is true if it expects an earlier middleware to have loaded the user.
	needsLoader bool
}

const loader = "auth.Load"

// These are the ways to answer a caller who fails the test.
var (
	aborts = []string{
		"c.AbortWithStatus(401)\nreturn",
		"c.AbortWithStatus(403)",
		"c.AbortWithStatusJSON(403, gin.H{\"error\": \"no\"})\nreturn",
		"_ = c.AbortWithError(401, errRefused)\nreturn",
		"c.String(401, \"no\")\nc.Abort()\nreturn",
		"c.Abort()\nc.Redirect(302, \"/login\")",
		"refuse(c)\nreturn",
	}
	lapses = []string{
		"c.JSON(401, gin.H{\"error\": \"no\"})\nreturn",
		"c.Status(403)\nreturn",
		"c.Redirect(302, \"/login\")",
		"_ = c.Error(errRefused)\nreturn",
		"complain(c)\nreturn",
	}
)

func (g *generator) addGuards() {
	g.app.guards = append(g.app.guards, fmt.Sprintf(
		"func Load(c *gin.Context) {\nif user := find(c); user != nil {\nc.Set(userKey, user)\n}%s\n}", g.maybeNext()))
	for range 4 + g.IntN(3) {
		g.addGuard()
	}
}

func (g *generator) maybeNext() string { return pick(g, "", "\nc.Next()") }

func (g *generator) addGuard() {
	made := guard{takesRole: g.chance(35), needsLoader: g.chance(45)}
	body := g.guardBody(made)
	name := fmt.Sprint("Step", len(g.guards)+1)
	var declaration string
	switch roll := g.IntN(100); {
	case made.takesRole:
		made.expression = "auth." + name
		declaration = "func %s(role Role) gin.HandlerFunc {\nreturn func(c *gin.Context) {\n%s\n}\n}"
	case roll < 30:
		made.expression = "auth." + name + "()"
		declaration = "func %s() gin.HandlerFunc {\nreturn func(c *gin.Context) {\n%s\n}\n}"
	case roll < 55:
		made.expression = "auth.Default." + name
		declaration = "func (s *Service) %s(c *gin.Context) {\n%s\n}"
	default:
		made.expression = "auth." + name
		declaration = "func %s(c *gin.Context) {\n%s\n}"
	}
	g.guards = append(g.guards, made)
	g.app.guards = append(g.app.guards, fmt.Sprintf(declaration, name, body))
}

func (g *generator) guardBody(made guard) string {
	fails, passes := "user == nil", "user != nil"
	switch {
	case made.takesRole:
		fails, passes = fails+" || !user.Has(role)", passes+" && user.Has(role)"
	case g.chance(25):
		fails, passes = fails+" || !user."+AdminFlag, passes+" && user."+AdminFlag
	}
	opening, keep := "user := loaded(c)\n", ""
	if !made.needsLoader {
		// The test is repeated because not every refusal returns.
		opening, keep = "user := find(c)\n", pick(g, "", "\nif user != nil {\nc.Set(userKey, user)\n}")
	}
	refusal := pick(g, aborts...)
	if g.chance(22) {
		refusal = pick(g, lapses...)
	}
	switch {
	case g.chance(7):
		return fmt.Sprintf("c.Next()\n%sif %s {\n%s\n}", opening, fails, refusal)
	case g.chance(30):
		return fmt.Sprintf("%sif %s {%s\nreturn\n}\n%s", opening, passes, g.maybeNext(), strings.TrimSuffix(refusal, "\nreturn"))
	default:
		return fmt.Sprintf("%sif %s {\n%s\n}%s%s", opening, fails, refusal, keep, g.maybeNext())
	}
}

// middleware gives the arguments for one place that takes middleware.
func (g *generator) middleware() []string {
	if g.chance(12) {
		return []string{pick(g, loader, "auth.Stamp")}
	}
	chosen := pick(g, g.guards...)
	expression := chosen.expression
	if chosen.takesRole {
		expression += "(" + pick(g, "auth.RoleEditor", "auth.RoleAuditor", strconv.Quote(Editor), strconv.Quote(Auditor)) + ")"
	}
	switch {
	case chosen.needsLoader && g.chance(55):
		return []string{loader, expression}
	case chosen.needsLoader && g.chance(15):
		return []string{expression, loader}
	default:
		return []string{expression}
	}
}
