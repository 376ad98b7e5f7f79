package probe

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

var csrfField = regexp.MustCompile(`name="_csrf"[^>]* value="([^"]+)"`)

// AddCSRFTokens gives each identity a session and a token from Spring Security's
// generated login page, for applications that leave CSRF protection on.
func AddCSRFTokens(ctx context.Context, app oracle.App, identities []oracle.Identity) error {
	for _, identity := range identities {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, app.URL+"/login", nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		page, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil {
			return err
		}
		token, cookies := csrfField.FindSubmatch(page), response.Cookies()
		if token == nil || len(cookies) == 0 {
			return fmt.Errorf("the login page (%s) gave no CSRF token or no session", response.Status)
		}
		setHeader(app, identity.Name, "Cookie", cookies[0].Name+"="+cookies[0].Value)
		setHeader(app, identity.Name, "X-CSRF-TOKEN", string(token[1]))
	}
	return nil
}
