package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// errorCode matches what may be quoted of a token endpoint's refusal.
var errorCode = lazyregexp.New(`^(invalid|unauthorized|unsupported|access)_[a-z_]{1,20}$`)

// fetchToken uses the latest refresh token if there is one, and otherwise the file's grant.
func (s *Session) fetchToken(ctx context.Context) error {
	o := s.oauth
	address, _ := url.Parse(o.tokenURL) // The reader has checked it.
	if address.Host == "" {
		address = s.client.Resolve(address.EscapedPath(), address.RawQuery)
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, s.client.Plain())
	// Only this one of the library's flows takes extra parameters, and it takes any grant among them.
	request := func(grant url.Values) (*oauth2.Token, error) {
		maps.Copy(grant, o.params)
		config := clientcredentials.Config{ClientID: o.clientID, ClientSecret: o.clientSecret, TokenURL: address.String(), Scopes: o.scopes, EndpointParams: grant}
		if o.clientSecret == "" {
			config.AuthStyle = oauth2.AuthStyleInParams
		}
		return config.Token(ctx)
	}
	var token *oauth2.Token
	var err error
	if s.refreshToken != "" {
		token, err = request(url.Values{"grant_type": {grantRefresh}, "refresh_token": {s.refreshToken}})
	}
	switch {
	case token != nil:
	case o.grant == grantPassword:
		token, err = request(url.Values{"grant_type": {grantPassword}, "username": {o.username}, "password": {o.password}})
	case o.grant == grantClient:
		token, err = request(url.Values{})
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the token endpoint answered %d (%s)", refusal.Response.StatusCode, cmp.Or(errorCode().FindString(refusal.ErrorCode), "no error code"))
	}
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the token endpoint: %w", s.client.Explain(cause.Err))
	}
	if err != nil || !httpguts.ValidHeaderFieldValue(token.AccessToken) {
		return errors.New("the token endpoint gave no access_token")
	}
	s.secrets.Add(token.RefreshToken)
	s.authorize("Authorization", "Bearer ", token.AccessToken)
	s.expiry, s.refreshToken = token.Expiry, cmp.Or(token.RefreshToken, s.refreshToken)
	return nil
}
