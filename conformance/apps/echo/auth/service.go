// Package auth configures Echo's middleware for tokens and keys, and adds checks of roles.
package auth

import (
	"strings"

	"github.com/golang-jwt/jwt/v5"
	echojwt "github.com/labstack/echo-jwt/v4"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"example.com/clinic/store"
)

type Claims struct {
	jwt.RegisteredClaims
	Role    store.Role `json:"role"`
	IsAdmin bool       `json:"admin"`
}

type Service struct {
	Users  store.Users
	Secret []byte
}

func (s *Service) Issue(user *store.User) (string, error) {
	claims := &Claims{jwt.RegisteredClaims{Subject: user.Name}, user.Role, user.IsAdmin}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(s.Secret)
}

func (s *Service) config() echojwt.Config {
	return echojwt.Config{
		SigningKey:    s.Secret,
		NewClaimsFunc: func(echo.Context) jwt.Claims { return new(Claims) },
	}
}

func (s *Service) RequireToken() echo.MiddlewareFunc { return echojwt.WithConfig(s.config()) }

func (s *Service) RequireTokenUnder(prefix string) echo.MiddlewareFunc {
	config := s.config()
	config.Skipper = func(c echo.Context) bool {
		return !strings.HasPrefix(c.Request().URL.Path, prefix) || c.Path() == "/internal/ping"
	}
	return echojwt.WithConfig(config)
}

// OptionalToken refuses nobody.
func (s *Service) OptionalToken() echo.MiddlewareFunc {
	config := s.config()
	config.ContinueOnIgnoredError = true
	config.ErrorHandler = func(echo.Context, error) error { return nil }
	return echojwt.WithConfig(config)
}

func (s *Service) RequireKey() echo.MiddlewareFunc {
	return middleware.KeyAuthWithConfig(middleware.KeyAuthConfig{
		KeyLookup: "header:X-API-Key",
		Validator: func(key string, c echo.Context) (bool, error) {
			user, err := s.Users.ByKey(key)
			if err != nil {
				return false, nil
			}
			c.Set("account", user)
			return true, nil
		},
	})
}

func ClaimsOf(c echo.Context) *Claims {
	token, ok := c.Get("user").(*jwt.Token)
	if !ok {
		return nil
	}
	return token.Claims.(*Claims)
}
