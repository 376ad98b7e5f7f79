package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/gateway"
	"github.com/whocan-dev/whocan/internal/token"
)

// enforceGCPercent trades memory for speed: each collection walks the policy and every remembered caller.
const enforceGCPercent = 300

func (a *App) enforceCommand() *cobra.Command {
	f := &enforceFlags{}
	cmd := &cobra.Command{
		Use:   "enforce --policy FILE --listen ADDR (--upstream URL | --forward-auth PROXY)",
		Short: "Decide every request to a service by a policy, and log every denial",
		Long: "Decide every request to a service by a policy, as its reverse proxy or for the proxy that it has.\n" +
			"Each denial is logged as a line of JSON. The policy is read again when it changes, and on SIGHUP.\n" +
			"Callers are known by --jwks, --jwt-key, --identity-url, or a shared secret in " + token.SecretVariable + ".",
		Example: `  whocan enforce --policy policy.yaml --listen :8080 --upstream http://localhost:3000 \
    --jwks https://id.example.com/jwks.json --issuer https://id.example.com/ --audience reports
  whocan enforce --policy policy.yaml --listen localhost:9000 --forward-auth nginx \
    --identity-url http://localhost:3000/me --user-claim id --report-only`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return errors.New("enforce takes only flags; name the policy with --policy")
			case f.PolicyFile == "" || f.listen == "":
				return errors.New(`enforce needs --policy and --listen; "whocan policy init" drafts a policy`)
			case (f.upstream == "") == (f.ForwardAuth == ""):
				return errors.New("enforce needs either --upstream or --forward-auth")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.prepare(cmd.Flags(), a.Getenv); err != nil {
				return badInput("%w", err)
			}
			return a.runEnforce(cmd.Context(), f)
		},
	}
	flags, id := cmd.Flags(), &f.Identity
	flags.SortFlags = false
	flags.StringVar(&f.PolicyFile, "policy", "", "the `FILE` that says who may call what")
	flags.StringVar(&f.listen, "listen", "", "take requests at `ADDR`, such as :8080")
	flags.StringVar(&f.upstream, "upstream", "", "pass allowed requests to the service at `URL`")
	flags.StringVar(&f.ForwardAuth, "forward-auth", "", "answer the questions of `PROXY`: "+strings.Join(gateway.Proxies(), ", "))
	flags.StringVar(&f.LogFile, "log", "", "append denials to `FILE`, and not to stdout")
	flags.IntVar(&f.denyStatus, "deny-status", 403, "refuse callers who are signed in with this `STATUS`: 403 or 404")
	flags.BoolVar(&f.ReportOnly, "report-only", false, "log denials, but let every request through")
	flags.StringVar(&f.adminListen, "admin-listen", "", "serve /healthz and /metrics at `ADDR`")

	flags.StringVar(&f.jwks, "jwks", "", "check JWTs against the keys at `URL`")
	flags.StringVar(&id.KeyFile, "jwt-key", "", "check JWTs against the public keys in `FILE`: PEM, JWK or JWKS")
	flags.StringVar(&id.Algorithm, "jwt-alg", "", "the `ALGORITHM` of a key that names none, if not RS256 for RSA or HS256 for a secret")
	flags.StringVar(&id.Issuer, "issuer", "", "require this `ISSUER` of JWTs")
	flags.StringVar(&id.Audience, "audience", "", "require this `AUDIENCE` of JWTs")
	flags.DurationVar(&id.Skew, "clock-skew", 0, "allow the issuer's clock to be off by this `DURATION`")
	flags.StringVar(&f.identityURL, "identity-url", "", "ask `URL` whose a request's cookies and credential headers are")
	flags.StringArrayVar(&id.CredentialHeaders, "credential-header", nil, "also send the header `NAME` to --identity-url; repeatable")
	flags.DurationVar(&id.Remember, "identity-cache", 5*time.Second, "remember an answer of --identity-url for this `DURATION`")
	flags.StringVar(&id.Claims.User, "user-claim", "sub", "the claim that names the user, as a dotted `PATH`")
	flags.StringArrayVar(&id.Claims.Roles, "roles-claim", []string{"roles"}, "the `PATH` of a claim that lists roles, or that is true for the role of its name or of PATH=ROLE; repeatable")
	flags.StringVar(&id.Claims.Permissions, "permissions-claim", "scope", "the `PATH` of the claim that lists permissions")
	flags.StringVar(&f.ownerURL, "owner-url", "", "ask `URL` whether the caller owns a self_only resource")

	flags.StringArrayVar(&f.StripHeaders, "strip-header", nil, "also remove the header `NAME`, or NAME*, from requests; repeatable")
	flags.BoolVar(&f.TrustForwarded, "trust-forwarded", false, "keep the X-Forwarded headers of a load balancer in front")
	flags.StringVar(&f.bodyMethod, "body-method", "check", "the `MODE` for _method in the body of a POST: check, strict if the service obeys it, or ignore")
	flags.DurationVar(&f.Watch, "watch", 500*time.Millisecond, "look for a new policy after each `DURATION`; 0 for only on SIGHUP")
	flags.DurationVar(&f.Timeouts.Client, "client-timeout", 30*time.Second, "drop a client that stalls for this `DURATION`")
	flags.DurationVar(&f.Timeouts.Upstream, "upstream-timeout", time.Minute, "answer 504 if the service is silent for this `DURATION`")
	flags.DurationVar(&f.Timeouts.Lookup, "lookup-timeout", 3*time.Second, "give up on --jwks, --identity-url and --owner-url after this `DURATION`")
	flags.DurationVar(&f.Timeouts.Stop, "stop-timeout", 20*time.Second, "when stopping, give requests this `DURATION` to finish")
	return cmd
}

func (a *App) runEnforce(ctx context.Context, f *enforceFlags) error {
	// Left alone, SIGHUP would end the process, and so would SIGPIPE when the log's reader has gone.
	hangups, brokenPipes := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(hangups)
	defer signal.Stop(brokenPipes)

	if a.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(enforceGCPercent))
	}
	f.Stdout, f.Say = a.Stdout, func(message string) { a.warn("%s", message) }
	g, err := gateway.New(f.Options)
	if err != nil {
		return badInput("%w", err)
	}
	a.warnOfAll(f.warnings)
	var listeners [2]net.Listener
	for i, address := range []string{f.listen, f.adminListen} {
		if address == "" {
			continue
		}
		if listeners[i], err = net.Listen("tcp", address); err != nil {
			return fmt.Errorf("cannot listen on %s: %w", address, errors.Unwrap(err))
		}
		defer listeners[i].Close()
	}
	served := make(chan error)
	go func() { served <- g.Serve(ctx, listeners[0], listeners[1]) }()
	for {
		select {
		case <-hangups:
			g.Reload(ctx)
		case err := <-served:
			if err != nil && ctx.Err() != nil {
				a.warn("%v", err) // Run would say only that the command was interrupted.
			}
			return err
		}
	}
}
