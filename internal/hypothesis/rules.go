package hypothesis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// This file says what evidence a hypothesis needs. Nothing can show what a library does,
// so the name that its authors gave it must say the same as the model.

var (
	symbol    = lazyregexp.New(`^[\pL\pN_@$][\pL\pN_@$./:~-]{0,199}$`)
	fieldName = lazyregexp.New(`^[\pL\pN_][\pL\pN_.:-]{0,79}$`)
	// formField matches what a caller sends in order to get a credential, and issuing where that may be done.
	formField = lazyregexp.New(`(?i)^(user|user_?name|name|login|e?mail|phone|pass|pass_?word|passwd|pwd|code|otp|pin|id)$`)
	issuing   = lazyregexp.New(`(?i)/(tokens?|sessions?|auth|authenticate|register|sign[_-]?up)/?$`)
	signIn    = lazyregexp.New(`(?i)/(log|sign)[_-]?in/?$`)

	// These match words as words writes them.
	demanding = lazyregexp.New(`\b(requires?|required|protect|protected|ensure|enforce|only|restrict|restricted|guard|must|assert|demand|needs?|allowed|accepted|secured|authori[sz]ed?|authenticated|check|has|is)\b`)
	asking    = lazyregexp.New(`\b(is|has|can|may|check|allowed|allows?|permitted|authori[sz]ed?|authenticated|enforce|in)\b`)
	naming    = lazyregexp.New(`\b(user|identity|principal|account|member|subject|claims|caller)\b`)
	ofCallers = lazyregexp.New(`\b(o?auth[nz02]?|authenticat\w+|authori[sz]\w+|log(ged)? ?in|sign(ed)? ?in|roles?|perms?|permissions?|(super)?(admin|user)s?|staff|members?|scopes?|jwt|bearer|api key|privileges?|oidc|sso|saml|acl|rbac|identity|principal)\b`)
	lenient   = lazyregexp.New(`\b(optional|optionally|maybe|try|soft|not|no|non|anonymous|guest|public|default|agent|csrf|captcha|rate|quota|log|logs|audit|track)\b`)
	ofRoles   = lazyregexp.New(`\b(roles?|groups?)\b`)
	ofRights  = lazyregexp.New(`\b(perms?|permissions?|scopes?|privileges?)\b`)
	aRole     = lazyregexp.New(`\b(superadmin|superuser|admin|staff)\b`)
)

// words writes a name as lower-case words with spaces between them.
func words(name string) string {
	return strings.Join(spelling.Words(name), " ")
}

// Claim puts a hypothesis in words.
func Claim(h framework.Hypothesis) string {
	who := "signed-in callers"
	switch {
	case h.Grant != "":
		who = fmt.Sprintf("callers with the %s %s", h.Demands, h.Grant)
	case h.Demands != "" && h.All:
		who = fmt.Sprintf("callers with every %s that it is given", h.Demands)
	case h.Demands != "":
		who = fmt.Sprintf("callers with a %s that it is given", h.Demands)
	}
	switch h.Effect {
	case framework.Rejects:
		return h.Name + " admits only " + who
	case framework.Answers:
		return h.Name + " is true only for " + who
	case framework.Identifies:
		return h.Name + " gives the signed-in user"
	case framework.IsCredential:
		return "the request's " + h.Name + " carries a credential"
	}
	return "the session's entry " + h.Name + " holds the signed-in user"
}

// meaning gives the entry of the vocabulary by which the interpreter heeds a hypothesis about the application's own code.
func meaning(h framework.Hypothesis) (framework.Word, string) {
	if h.Effect == framework.IsSessionUser {
		return framework.SessionUser, "^" + regexp.QuoteMeta(h.Name) + "$"
	}
	name := strings.NewReplacer("-", "[-_]", "_", "[-_]").Replace(regexp.QuoteMeta(strings.TrimPrefix(h.Name, "HTTP_")))
	return framework.Credential, "(?i)^(http_)?" + name + "$"
}

// doubted lists the names in the reasons why an endpoint's verdict is not known.
func doubted(e *matrix.Endpoint) (names []string) {
	for _, reason := range e.Requirement.Reasons() {
		for word := range strings.FieldsSeq(reason) {
			names = append(names, strings.TrimRight(word, ","))
		}
	}
	return names
}

// complete spells a library's symbol as the scan does, and takes from its name any demand that the hypothesis leaves out.
func (b *Bench) complete(h framework.Hypothesis) framework.Hypothesis {
	if !h.Effect.OfLibrary() || h.Effect == framework.Identifies {
		h.Demands, h.Grant, h.All = "", "", false
	}
	if h.Name = strings.TrimSpace(h.Name); !h.Effect.OfLibrary() {
		return h
	}
	given, _, _ := strings.Cut(h.Name, "(")
	var found []string
	for i := range b.Base.Endpoints {
		for _, name := range doubted(&b.Base.Endpoints[i]) {
			if tail := strings.TrimPrefix(given, "@"); name == given || strings.Contains(name, ".") && (name == tail || strings.HasSuffix(name, "."+tail) || strings.HasSuffix(name, "/"+tail)) {
				found = append(found, name)
			}
		}
	}
	if slices.Sort(found); len(slices.Compact(found)) == 1 {
		h.Name = found[0]
	}
	switch own := words(program.SimpleName(h.Name)); {
	case h.Demands != "" || h.Effect == framework.Identifies:
	case ofRoles().MatchString(own):
		h.Demands = framework.DemandsRole
	case ofRights().MatchString(own):
		h.Demands = framework.DemandsPermission
	case aRole().MatchString(own):
		h.Demands, h.Grant = framework.DemandsRole, aRole().FindString(own)
	default:
		h.Grant = ""
	}
	return h
}

// vet says what rules a hypothesis out before any rescan, or returns "".
func (b *Bench) vet(h framework.Hypothesis) string {
	known := h.Effect.OfLibrary() || h.Effect == framework.IsCredential || h.Effect == framework.IsSessionUser
	switch {
	case !known:
		return fmt.Sprintf("its effect must be %s, %s, %s, %s or %s", framework.Rejects, framework.Answers, framework.Identifies, framework.IsCredential, framework.IsSessionUser)
	case h.Demands != "" && h.Demands != framework.DemandsRole && h.Demands != framework.DemandsPermission:
		return fmt.Sprintf("it may demand only a %s or a %s", framework.DemandsRole, framework.DemandsPermission)
	case !symbol().MatchString(h.Name) || !h.Effect.OfLibrary() && !fieldName().MatchString(h.Name):
		return "its name is not one that code could use"
	case !slices.ContainsFunc(b.Base.Endpoints, func(e matrix.Endpoint) bool { return leavesRoom(&e, h) }):
		if h.Effect.OfLibrary() {
			return "no verdict is unknown on account of this name, and a hypothesis cannot change what the scan worked out"
		}
		return "every verdict is settled, and a hypothesis cannot change what the scan worked out"
	case h.Effect == framework.IsCredential && formField().MatchString(h.Name):
		return "anyone may send such a field in order to sign in, so checking it does not close a route"
	case !h.Effect.OfLibrary():
		return ""
	}
	own, whole := words(program.SimpleName(h.Name)), words(h.Name)
	says := map[framework.Effect]func() *regexp.Regexp{framework.Rejects: demanding, framework.Answers: asking, framework.Identifies: naming}[h.Effect]
	switch {
	case !says().MatchString(own) || !ofCallers().MatchString(whole) || lenient().MatchString(own):
		return "the name does not itself say so, which leaves only the model's word; if it is true, write a definition"
	case h.Grant != "" && !strings.Contains(" "+own+" ", " "+words(h.Grant)+" "):
		return "the " + string(h.Demands) + " is not in the name; leave it out, so that each use's arguments give it"
	}
	return ""
}

// isWayIn reports whether an endpoint is one that callers need before they are signed in.
// Where a credential is in question, so is one that may issue it.
func isWayIn(e *matrix.Endpoint, h framework.Hypothesis) bool {
	issues := h.Effect == framework.IsCredential && assess.Writes(e.Method) && issuing().MatchString(e.Route)
	return !e.Requirement.Level().Protected() && (issues || signIn().MatchString(e.Route))
}

// leavesRoom reports whether the scan left a verdict open to a hypothesis. One about a library needs a doubt that names it.
// One about the application's own code also applies where no rule was found, though not where a route is open on purpose.
func leavesRoom(e *matrix.Endpoint, h framework.Hypothesis) bool {
	if h.Effect.OfLibrary() {
		return slices.Contains(doubted(e), h.Name)
	}
	return e.Requirement.Level() == access.LevelUnknown || assess.OpenByOmission(e)
}

// showsRejection reports whether a rescan turns more callers away than was known, and takes back nothing that was.
// One that refuses everyone has more likely misread the code.
func showsRejection(before, after *matrix.Endpoint) bool {
	if after == nil || after.Requirement.Equal(before.Requirement) {
		return false
	}
	known := func(r access.Requirement) access.Requirement {
		return r.Replace(func(leaf access.Requirement) access.Requirement {
			if leaf.Kind() == access.KindUnknown {
				return access.Public()
			}
			return leaf
		})
	}
	level := after.Requirement.Level()
	return level.Protected() && level != access.LevelDenied && known(after.Requirement).Implies(known(before.Requirement))
}
