package framework

import (
	"regexp"
	"strings"
)

// A Word is a meaning that a name may have. Definitions give the patterns of each.
// Names only ever classify code that cannot be seen, or data; the application's
// own guards are run, never matched.
type Word string

// The meanings that the analyser asks about.
const (
	// Guard names library code that may turn callers away.
	Guard Word = "guard"
	// OptOut names a marker that opens an endpoint, although it sounds like a Guard.
	OptOut Word = "opt_out"
	// Question names a library call that answers whether the caller may go on.
	Question Word = "question"
	// Utility names a library that never decides about callers, whatever it is given.
	Utility Word = "utility"
	// Assertion names a library call that raises unless the caller may go on.
	Assertion Word = "assertion"
	// Write names a call that changes stored state or sends something.
	Write Word = "write"
	// Harmless names a call whose effect is no part of a handler's work, such as logging.
	Harmless Word = "harmless"
	// Lookup names a query, which fails if it is given the anonymous user.
	Lookup Word = "lookup"
	// TextColumn names an argument of a Lookup that compares text, and so takes any value.
	TextColumn Word = "text_column"
	// Verifier names a call that finds nothing for a forged credential.
	Verifier Word = "verifier"
	// Raising names a Verifier or Selector that raises rather than find nothing.
	Raising Word = "raising"
	// Selector names a call that picks out or tests the roles that it is given.
	Selector Word = "selector"
	// Credential names a header, cookie or parameter that carries a credential.
	Credential Word = "credential"
	// Scheme matches the constant parts of a credential, which prove nothing.
	Scheme Word = "scheme"
	// Roles names a caller's attribute that holds roles.
	Roles Word = "roles"
	// Kind names an attribute that holds a role if it is the caller's own.
	Kind Word = "kind"
	// Permissions names a caller's attribute that holds permissions.
	Permissions Word = "permissions"
	// Flag names a caller's attribute that is a role by itself.
	Flag Word = "flag"
	// AccountState names a caller's attribute that any account in good standing passes.
	AccountState Word = "account_state"
	// Administrative names a role that is never a mere state of the account.
	Administrative Word = "administrative"
	// SettingsRecord names a stored model that holds the application's settings.
	SettingsRecord Word = "settings_record"
	// RolePrefix matches the prefix that tells a role from other authorities.
	RolePrefix Word = "role_prefix"
	// Passive names a library's middleware or handler that serves or passes every caller alike.
	Passive Word = "passive"
	// GuardCredential names a header, cookie or query parameter that is a credential if a guard reads it.
	GuardCredential Word = "guard_credential"
	// NoCredential names one that only sounds like it.
	NoCredential Word = "no_credential"
	// SessionUser names an entry of a session that describes the signed-in user.
	SessionUser Word = "session_user"
	// Identifier names the field by which a user's record is sought.
	Identifier Word = "identifier"
	// SignIn matches the path of a sign-in page or request.
	SignIn Word = "sign_in"
	// SessionStore names a library that reads the session of the request that it is given.
	SessionStore Word = "session_store"
	// Registers names the methods by which routes are added to a router.
	Registers Word = "registers"
	// TokenKind matches the values by which a token says what it is for, which are no roles.
	TokenKind Word = "token_kind"
	// Forwarded names the members that a request or context keeps when a library makes another from it.
	Forwarded Word = "forwarded"
	// Identifying names a method that may find out who sent the request that it is given.
	Identifying Word = "identifying"
	// DatabaseWrite names a Write in full, where a part of the name would make it Harmless.
	DatabaseWrite Word = "database_write"
	// NoAccount names a store of tokens that stand for no user, such as invitations.
	NoAccount Word = "no_account"
	// Asynchronous names a call that gives a promise, and Many one that gives a list. Either counts as true, whatever was found.
	Asynchronous Word = "asynchronous"
	Many         Word = "many"
	// Secret names a setting that holds a key or password.
	Secret Word = "secret"
	// Filler names a call that stores its result in an argument.
	Filler Word = "filler"
	// Quiet names a Verifier that reports no error when it finds nothing.
	Quiet Word = "quiet"
	// NotFound names the error by which a library says that it found nothing.
	NotFound Word = "not_found"
	// Failure names the parameter in which a callback is given an error.
	Failure Word = "failure"
	// Aftermath names an event that comes when a request is over or has failed.
	Aftermath Word = "aftermath"
	// Fetch names a call that reads one stored record.
	Fetch Word = "fetch"
	// Demanding names a call that is of no use as a statement unless it raises for some callers.
	Demanding Word = "demanding"
	// Binder names a method that gives a query a value to look for, and Runner one that then runs it.
	Binder Word = "binder"
	Runner Word = "runner"
	// ModeOn names a stored setting that is taken to be on if the code gives it no default.
	ModeOn Word = "mode_on"
	// LogCall names a call that writes a log record, and LogContext one that adds fields to all later records.
	LogCall    Word = "log_call"
	LogContext Word = "log_context"
	// LoggingPackage names a package of the application for logging. Its procedures that are named for a LogLevel are not run.
	LoggingPackage Word = "logging_package"
	LogLevel       Word = "log_level"
	// Carrying names a call whose result holds what it was given, and Masking one whose result hides it.
	Carrying Word = "carrying"
	Masking  Word = "masking"
	// PrincipalName names an attribute of the caller that is their identifier, although it sounds like a person's name.
	PrincipalName Word = "principal_name"
	// ShownError names an error whose message the framework sends to the caller.
	ShownError Word = "shown_error"
	// TagName and TagDefault name the keys of a field's tag that give the name and the default of a setting.
	TagName    Word = "tag_name"
	TagDefault Word = "tag_default"
	// Record names a method of a model or a query that gives one record. One that gives another query is Many.
	Record Word = "record"
	// Account names a model whose records stand for callers: their accounts, sessions or keys.
	Account Word = "account"
	// Wrapping names a library's method that surely runs the block that it is given, and has its value.
	Wrapping Word = "wrapping"
	// Skip matches a text with which a link goes on with its chain, where any other argument is an error.
	Skip Word = "skip"
	// Standard names a module or constant that comes with the language, and so holds no setting of the application's.
	Standard Word = "standard"
)

// A Vocabulary classifies names. It is not safe for concurrent use.
type Vocabulary struct {
	patterns map[Word][]string
	compiled map[Word]*regexp.Regexp
	answers  map[[2]string]bool
}

func (v *Vocabulary) pattern(word Word) *regexp.Regexp {
	re, ok := v.compiled[word]
	if !ok && len(v.patterns[word]) > 0 {
		// Each pattern was compiled once when its definition was checked.
		re = regexp.MustCompile("(?:" + strings.Join(v.patterns[word], ")|(?:") + ")")
		v.compiled[word] = re
	}
	return re
}

// Is reports whether a name has a meaning.
func (v *Vocabulary) Is(word Word, name string) bool {
	key := [2]string{string(word), name}
	answer, ok := v.answers[key]
	if !ok {
		re := v.pattern(word)
		answer = re != nil && re.MatchString(name)
		v.answers[key] = answer
	}
	return answer
}

// Strip removes from a name what matches a meaning.
func (v *Vocabulary) Strip(word Word, name string) string {
	if !v.Is(word, name) {
		return name
	}
	return v.pattern(word).ReplaceAllString(name, "")
}
