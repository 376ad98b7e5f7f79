package auth

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/clinic/store"
)

func RequireRole(roles ...store.Role) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if claims := ClaimsOf(c); claims == nil || !slices.Contains(roles, claims.Role) {
				return echo.NewHTTPError(http.StatusForbidden, "wrong role")
			}
			return next(c)
		}
	}
}

func RequireAdmin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := CheckAdmin(c); err != nil {
			return err
		}
		return next(c)
	}
}

func CheckAdmin(c echo.Context) error {
	switch claims := ClaimsOf(c); {
	case claims == nil:
		return echo.ErrUnauthorized
	case !claims.IsAdmin:
		return echo.ErrForbidden
	}
	return nil
}

// RequireVetKey returns no error. Leaving out the call of next is what stops the request.
func RequireVetKey(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if user, ok := c.Get("account").(*store.User); ok && user.Role == store.RoleVet {
			return next(c)
		}
		return c.NoContent(http.StatusForbidden)
	}
}

func LoginRedirect(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Get("user") == nil {
			return c.Redirect(http.StatusFound, "/login")
		}
		return next(c)
	}
}

// MembersOnly reports the error, but still calls next.
func MembersOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if ClaimsOf(c) == nil {
			c.Error(echo.ErrUnauthorized)
		}
		return next(c)
	}
}

// DenyGuests returns what JSON does, which is nil once the refusal is written.
func DenyGuests(c echo.Context) error {
	if ClaimsOf(c) == nil {
		return c.JSON(http.StatusUnauthorized, echo.Map{"error": "sign in first"})
	}
	return nil
}
