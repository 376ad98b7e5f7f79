package enforce

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/whocan-dev/whocan/policy"
)

// event is the name that the OWASP logging vocabulary gives a refused access.
const event = "authz_fail"

var (
	// requestID admits only the forms that proxies make, so that the header cannot carry anything else into the log.
	requestID  = regexp.MustCompile(`^[0-9A-Fa-f][0-9A-Fa-f-]{3,35}$`)
	secretName = regexp.MustCompile(`(?i)token|secret|passw|signature|api_?key`)
)

// log writes the one record of a denial. It calls the handler itself, because a Logger drops its errors.
func (c *check) log(d policy.Decision) {
	ctx, handler := context.WithoutCancel(c.request.Context()), cmp.Or(c.options.Logger, slog.Default()).Handler()
	_, err := recovering(ctx, func(ctx context.Context) (struct{}, error) {
		if !handler.Enabled(ctx, slog.LevelWarn) {
			return struct{}{}, nil
		}
		return struct{}{}, handler.Handle(ctx, c.record(d))
	})
	if err != nil {
		c.options.OnError(fmt.Errorf("%w: %w", ErrLog, err))
	}
}

func (c *check) record(d policy.Decision) slog.Record {
	s := scrubber(c.options.HashKey)
	roles := make([]string, len(c.caller.Roles))
	for i, role := range c.caller.Roles {
		roles[i] = s.scrub(role)
	}
	id := c.request.Header.Get("X-Request-Id")
	if !requestID.MatchString(id) {
		id = strings.ToLower(rand.Text()[:16])
	}
	method, path := s.scrub(c.method), cmp.Or(s.scrubPath(c.path), "-")
	record := slog.NewRecord(time.Now(), slog.LevelWarn, "access denied", 0)
	record.AddAttrs(
		slog.String("event", event),
		slog.String("user_id", cmp.Or(s.scrub(c.caller.ID), "anonymous")),
		slog.Any("roles", roles),
		slog.String("action", cmp.Or(s.scrub(d.Action()), method+" "+path)),
		slog.String("resource_id", cmp.Or(s.resource(d.Resource), path)),
		slog.String("reason", string(d.Reason)),
		slog.String("request_id", id),
		slog.String("policy", c.policy.Digest()),
		slog.String("method", method),
	)
	if c.detail != "" {
		record.AddAttrs(slog.String("detail", c.detail))
	}
	if c.options.ReportOnly {
		record.AddAttrs(slog.Bool("report_only", true))
	}
	return record
}

// resource joins the values of the rule's parameters, and is empty if there are none.
func (s scrubber) resource(r policy.Resource) string {
	if r.Rule == nil {
		return ""
	}
	var parts []string
	values := r.Params()
	for _, param := range r.Rule.Pattern.Params() {
		switch value := values[param.Name]; {
		case value == "":
		case secretName.MatchString(param.Name):
			parts = append(parts, s.hash(value))
		default:
			parts = append(parts, s.scrub(value))
		}
	}
	return strings.Join(parts, "/")
}
