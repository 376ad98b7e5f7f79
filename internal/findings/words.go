package findings

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// This file guesses what an endpoint is for from the English in its route and its handler's
// name. A guess ranks or quiets a finding. It never changes a verdict.

// A meaning is what an endpoint's names suggest.
type meaning struct {
	// changes is true if it writes, and destroys if what it writes is a removal.
	changes, destroys bool
	// meantForAll is true of sign-in, health, static files and the like.
	meantForAll bool
	// personal is true if it serves the caller's own account.
	personal bool
	// administrative is true of a route in an area for administrators.
	administrative bool
	// sensitive is the phrase that makes it so, or empty. It is critical if only operators should meet it.
	sensitive string
	critical  bool
}

// A lexicon is a set of phrases of one or two words. A phrase also stands for its plural, and for its words run together.
type lexicon map[string]bool

// phrases makes a lexicon of a list in English, and of the names that frameworks have for the same.
func phrases(list string, names ...string) lexicon {
	l := lexicon{}
	for _, phrase := range append(strings.Fields(list), names...) {
		l[strings.ReplaceAll(phrase, "-", "")] = true
	}
	return l
}

// find returns the first phrase that the words hold, or "".
func (l lexicon) find(words []string) string {
	has := func(phrase string) bool { return l[phrase] || l[strings.TrimSuffix(phrase, "s")] }
	for i, word := range words {
		if i+1 < len(words) && has(word+words[i+1]) {
			return word + " " + words[i+1]
		}
		if has(word) {
			return word
		}
	}
	return ""
}

func (l lexicon) in(words []string) bool { return l.find(words) != "" }

var (
	signIn = phrases(`login logon logout logoff sign-in sign-out sign-up register registration authenticate authentication authorize
		oauth oidc openid saml sso cas captcha csrf xsrf otp totp mfa 2fa two-factor passkey webauthn magic-link callback
		forgot forgotten reset-password password-reset recover recovery verify verification confirm confirmation activate activation resend
		unsubscribe accept-invite accept-invitation refresh-token access-token request-token send-code sms-code`)
	// These mean signing in only at the end of a route.
	signInEnding = phrases(`auth token session refresh password setup install`)
	// With one of these, a route that mentions signing in manages it.
	managing = phrases(`log history attempt audit config configuration setting provider client app application user-list`)
	health   = phrases(`health healthz health-check livez readyz liveness readiness alive heartbeat ping version build-info`)
	// These mean health, or a page for visitors, only if nothing else in the route names a resource.
	frontPage = phrases(`status info up live ready index home about contact help faq privacy terms tos pricing error welcome 401 403 404 500`)
	static    = phrases(`static favicon robots sitemap manifest well-known jwks openapi api-doc docs
		css js font logo theme locale translation i18n rss atom feed badge redirect`, frameworks.Words().Static...)
	staticEnding = lazyregexp.New(`\.(?:html?|css|m?js|map|ico|png|jpe?g|gif|svg|webp|woff2?|txt|xml|vcf|webmanifest)$`)
	// Whoever calls a webhook has no account, and is told by a signature that a scan does not follow.
	webhook  = phrases(`webhook hook notify ipn bot inbound incoming`)
	declared = phrases(`public anonymous anon guest`)
	// A link that is shared is for whoever has it.
	shared = phrases(`share shared embed`)
	// A secret in the path is the caller's credential.
	capability = phrases(`token signature signed secret hash nonce`, frameworks.Words().Capabilities...)

	personal = phrases(`me my mine self own current profile preference prefs avatar password onboarding favorite favourite bookmark
		inbox cart basket wishlist notification vote upvote downvote like unlike follow unfollow subscribe leave mark-read linked-account`)

	administrative = phrases(`admin administration administrator superuser superadmin sysadmin staff backoffice back-office internal moderation`, frameworks.Words().Administrative...)
	critical       = phrases(`backup dump env debug exec shell terminal sql shutdown reboot restart
		migrate impersonate impersonation secret credential private-key audit-log`, frameworks.Words().Critical...)
	// These are sensitive to read and to write, and the next only to write.
	confidential = phrases(`export log audit payroll salary`)
	controlling  = phrases(`config configuration setting system role permission privilege grant acl policy user group tenant plugin import restore`)
	// A signed-in caller usually meets only their own.
	accountKeys = phrases(`api-key access-key`)

	destroying = phrases(`delete destroy remove purge drop wipe truncate revoke ban`)
	changing   = phrases(`create add update edit save upload import set enable disable approve reject grant assign reset restore`)
	// A POST with one of these only reads.
	reading = phrases(`search query list find filter preview validate check count lookup graphql download`)

	machineCredential = phrases(`key token secret signature hmac`)
	// A mount is a segment that names no resource.
	mount        = lazyregexp.New(`(?i)^(?:api|rest|app|web|v\d[\w.]*|\{\})$`)
	placeholders = lazyregexp.New(`\{[^}]*\}`)
)

// A routeName is the words of a route.
type routeName struct {
	// all has those of every segment that names something, last those of the last one, and ending those of the last two.
	all, last, ending []string
	// named counts such segments.
	named int
	// parameters has the words of the parameters' names. Addressed is true if one of them picks an object.
	parameters []string
	addressed  bool
}

func nameOf(route string) (n routeName) {
	for segment := range strings.SplitSeq(route, "/") {
		if words := spelling.Words(placeholders().ReplaceAllString(segment, " ")); len(words) > 0 && !mount().MatchString(segment) {
			n.all, n.last, n.ending, n.named = append(n.all, words...), words, slices.Concat(n.last, words), n.named+1
		}
		for _, placeholder := range placeholders().FindAllString(segment, -1) {
			words := spelling.Words(placeholder)
			n.parameters = append(n.parameters, words...)
			n.addressed = n.addressed || n.named > 0 && (slices.Contains(words, "id") || slices.Contains(words, "pk") || slices.Contains(words, "uuid"))
		}
	}
	return n
}

func meaningOf(e *matrix.Endpoint, route string) (m meaning) {
	name, action := nameOf(route), spelling.Words(e.Action)
	if len(action) == 1 && slices.Contains(frameworks.Words().SoleActions, action[0]) { // A controller with one action is named after it.
		action = spelling.Words(e.Controller)
	}
	verbs := slices.Concat(name.last, action)
	m.destroys = e.Method == http.MethodDelete || destroying.in(name.last) || e.Method != http.MethodGet && destroying.in(action)
	switch e.Method {
	case matrix.AnyMethod:
		m.changes = m.destroys || changing.in(verbs)
	case http.MethodPost:
		m.changes = m.destroys || changing.in(name.last) || !reading.in(name.last)
	default:
		m.changes = m.destroys || assess.Writes(e.Method)
	}
	m.administrative = administrative.in(name.all[:max(len(name.all)-len(name.last), min(len(name.all), 1))]) || administrative.in(spelling.Words(e.Controller))
	m.personal = !m.administrative && (personal.in(name.all) && !name.addressed || personal.in(name.last) && !name.namesUser() || isOwnAccount(name, action))
	m.sensitive, m.critical = sensitivity(name, m, !e.Requirement.Level().Protected())
	m.meantForAll = name.forSigningIn(action, m) || !m.administrative && !m.critical && name.forVisitors(e, m)
	return m
}

// namesUser reports whether the route picks a user, who need not be the caller.
func (n routeName) namesUser() bool {
	return n.addressed && (slices.Contains(n.all, "user") || slices.Contains(n.all, "users"))
}

// isOwnAccount is true of routes such as /account/email, whose singular says that there is just one to the caller.
func isOwnAccount(name routeName, action []string) bool {
	if name.addressed || len(name.all) == 0 {
		return false
	}
	return name.all[0] == "account" || slices.Contains(action, "current") || slices.Contains(action, "my") || slices.Contains(action, "me")
}

func sensitivity(name routeName, m meaning, anonymous bool) (phrase string, isCritical bool) {
	if phrase = critical.find(name.all); phrase != "" {
		return phrase, true
	}
	if m.administrative {
		return "admin", false
	}
	if phrase = confidential.find(name.all); phrase == "" && anonymous {
		phrase = accountKeys.find(name.all)
	}
	if phrase == "" && m.changes {
		phrase = controlling.find(name.ending)
	}
	return phrase, false
}

func (n routeName) forSigningIn(action []string, m meaning) bool {
	switch {
	case capability.in(n.parameters) && !m.administrative && !m.critical:
		return true
	case slices.Equal(n.last, []string{"authenticate"}):
		return true
	case n.addressed, managing.in(n.all) && !signIn.in(n.last), m.critical:
		return false
	case m.administrative:
		return signIn.in(n.last)
	}
	return signIn.in(n.all) || signIn.in(action) || len(n.last) == 1 && signInEnding.in(n.last) && !slices.Contains(n.last, "tokens") || len(n.all) > 0 && n.all[0] == "auth" && m.sensitive == ""
}

func (n routeName) forVisitors(e *matrix.Endpoint, m meaning) bool {
	switch {
	case declared.in(n.all), declared.in(spelling.Words(e.Controller)), n.named == 0 && len(n.parameters) == 0:
		return true
	case !n.addressed && !m.destroys && slices.Equal(n.last, []string{"ping"}) && n.named <= 2:
		return true
	case m.changes:
		// A POST to a webhook delivers an event. One to the collection of webhooks adds one.
		return e.Method == http.MethodPost && webhook.in(n.all) && !n.addressed && !changing.in(n.last) && !m.destroys && !slices.Contains(n.last, "webhooks") && !slices.Contains(n.last, "hooks")
	case n.named == 0, staticEnding().MatchString(path.Base(e.Route)), n.named == 1 && frontPage.in(n.all) && !n.addressed:
		return true
	}
	return !n.addressed && (health.in(n.all) || static.in(n.all)) || static.in(spelling.Words(e.Controller)) || shared.in(n.all) && len(n.parameters) > 0 ||
		strings.Contains(e.Route, "{*") && slices.Contains(n.last, "assets")
}
