package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/internal/gateway"
	"github.com/whocan-dev/whocan/internal/spelling"
	"github.com/whocan-dev/whocan/internal/token"
)

const (
	logKeyVariable = "WHOCAN_LOG_KEY"
	// minSecret is the length of the hash that the secret keys, which RFC 7518 asks for.
	minSecret = 32
)

// bodyMethods are in the order of enforce's constants.
var bodyMethods = []string{"check", "strict", "ignore"}

type enforceFlags struct {
	gateway.Options
	listen, adminListen, bodyMethod       string
	upstream, jwks, identityURL, ownerURL string
	denyStatus                            int
	warnings                              []string
}

// prepare checks the flags, and completes the Options from them.
func (f *enforceFlags) prepare(flags *pflag.FlagSet, getenv func(string) string) error {
	id := &f.Identity
	f.Conceal, f.HashKey = f.denyStatus == http.StatusNotFound, []byte(getenv(logKeyVariable))
	f.BodyMethod = enforce.BodyMethod(slices.Index(bodyMethods, f.bodyMethod))
	if isStdout(f.LogFile) {
		f.LogFile = ""
	}
	if secret := getenv(token.SecretVariable); f.jwks+id.KeyFile+f.identityURL == "" {
		id.Secret = secret
	} else if secret != "" {
		f.warn("%s is not used, since a flag says how callers are known", token.SecretVariable)
	}
	err := errors.Join(
		checkAddress("listen", f.listen), checkAddress("admin-listen", f.adminListen),
		parseURL("upstream", f.upstream, &f.Upstream), parseURL("jwks", f.jwks, &id.JWKS),
		parseURL("identity-url", f.identityURL, &id.URL), parseURL("owner-url", f.ownerURL, &f.OwnerURL),
		f.checkValues(flags), f.checkCombination(flags),
	)
	if err == nil {
		f.warnOfRisks()
	}
	return err
}

func (f *enforceFlags) checkValues(flags *pflag.FlagSet) (err error) {
	// An empty value is most often a variable that was not set, and --audience "" would check nothing.
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" && flag.Name != "permissions-claim" {
			err = cmp.Or(err, fmt.Errorf("--%s is empty", flag.Name))
		}
	})
	for _, name := range slices.Concat(f.StripHeaders, f.Identity.CredentialHeaders) {
		if !httpguts.ValidHeaderFieldName(name) {
			err = cmp.Or(err, fmt.Errorf("%q is not the name of a header", name))
		}
	}
	switch t := f.Timeouts; {
	case err != nil:
		return err
	case f.ForwardAuth != "" && !slices.Contains(gateway.Proxies(), f.ForwardAuth):
		return fmt.Errorf("unknown proxy %q; %s", f.ForwardAuth, spelling.Hint(f.ForwardAuth, gateway.Proxies()))
	case f.BodyMethod < 0:
		return fmt.Errorf("unknown --body-method %q; %s", f.bodyMethod, spelling.Hint(f.bodyMethod, bodyMethods))
	case f.denyStatus != http.StatusForbidden && f.denyStatus != http.StatusNotFound:
		return fmt.Errorf("--deny-status must be 403 or 404, and not %d", f.denyStatus)
	case min(t.Client, t.Upstream, t.Lookup, t.Stop) <= 0:
		return errors.New("--client-timeout, --upstream-timeout, --lookup-timeout and --stop-timeout must be more than 0")
	case min(f.Watch, f.Identity.Skew, f.Identity.Remember) < 0:
		return errors.New("--watch, --clock-skew and --identity-cache must not be negative")
	case f.Upstream != nil && (f.Upstream.User != nil || f.Upstream.RawQuery != "" || f.Upstream.Fragment != ""):
		return errors.New("--upstream must have no credentials, query string or fragment")
	case f.Identity.URL != nil && f.Identity.URL.User != nil:
		return errors.New("--identity-url must not hold credentials, since it could take them for the caller's")
	case keepInputs(f.LogFile, f.PolicyFile, f.Identity.KeyFile) != nil:
		return fmt.Errorf("cannot write the log to %s: it is an input", f.LogFile)
	}
	return nil
}

// checkCombination refuses a flag that would have no effect, lest it be relied on.
func (f *enforceFlags) checkCombination(flags *pflag.FlagSet) error {
	if sources := slices.DeleteFunc([]string{"jwks", "jwt-key", "identity-url"}, func(name string) bool { return !flags.Changed(name) }); len(sources) > 1 {
		return fmt.Errorf("--%s and --%s both say how callers are known; keep one", sources[0], sources[1])
	}
	for _, group := range []struct {
		met   bool
		needs string
		names []string
	}{
		{f.jwks+f.Identity.KeyFile+f.Identity.Secret != "", "--jwks, --jwt-key or " + token.SecretVariable, []string{"issuer", "audience", "jwt-alg", "clock-skew"}},
		{f.identityURL != "", "--identity-url", []string{"credential-header", "identity-cache"}},
		{f.upstream != "", "--upstream", []string{"strip-header", "trust-forwarded"}},
	} {
		if i := slices.IndexFunc(group.names, flags.Changed); i >= 0 && !group.met {
			return fmt.Errorf("--%s needs %s", group.names[i], group.needs)
		}
	}
	return nil
}

func (f *enforceFlags) warnOfRisks() {
	id := f.Identity
	if f.jwks+id.KeyFile+id.Secret+f.identityURL == "" {
		f.warn("every caller is anonymous; give --jwks, --jwt-key, --identity-url or %s", token.SecretVariable)
	}
	if id.Secret != "" && len(id.Secret) < minSecret {
		f.warn("%s has under %d bytes, so it may be guessed from any token", token.SecretVariable, minSecret)
	}
	if id.Secret != strings.TrimSpace(id.Secret) {
		f.warn("%s begins or ends with white space, which counts as a part of it", token.SecretVariable)
	}
	if id.JWKS != nil && id.Audience == "" {
		f.warn("without --audience, a token that was issued for any other service is accepted")
	}
	if id.JWKS != nil && id.JWKS.Scheme == "http" && id.JWKS.Hostname() != "localhost" && !net.ParseIP(id.JWKS.Hostname()).IsLoopback() {
		f.warn("--jwks is not https, so whoever can change its answer can be any caller")
	}
	if f.Conceal && f.ForwardAuth != "" {
		f.warn("forward-auth answers 403 in spite of --deny-status; have the proxy turn that into 404")
	}
	if f.ReportOnly {
		f.warn("with --report-only, nothing is refused")
	}
}

func (f *enforceFlags) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

func checkAddress(flag, address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if address != "" && (err != nil || port == "") {
		return fmt.Errorf("--%s must be HOST:PORT or :PORT, like localhost:8080, and not %q", flag, address)
	}
	return nil
}

// parseURL does not quote the text in its error, since that may hold a password.
func parseURL(flag, text string, into **url.URL) error {
	if text == "" {
		return nil
	}
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fmt.Errorf("--%s must be a URL that starts with http:// or https://, like http://localhost:3000", flag)
	}
	*into = u
	return nil
}
