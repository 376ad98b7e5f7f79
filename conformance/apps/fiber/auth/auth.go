// Package auth configures Fiber's middleware for keys and passwords, and adds checks of roles.
package auth

import (
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/basicauth"
	"github.com/gofiber/fiber/v2/middleware/keyauth"

	"example.com/fleet/store"
)

const keyHeader = "X-API-Key"

func RequireKey(users *store.Users) fiber.Handler {
	return keyauth.New(keyauth.Config{
		KeyLookup: "header:" + keyHeader,
		Next:      func(c *fiber.Ctx) bool { return strings.HasSuffix(c.Path(), "/schema") },
		Validator: func(c *fiber.Ctx, key string) (bool, error) {
			user, ok := users.ByKey(key)
			if !ok {
				return false, keyauth.ErrMissingOrMalformedAPIKey
			}
			c.Locals("user", user)
			return true, nil
		},
	})
}

func RequirePassword(users *store.Users) fiber.Handler {
	return basicauth.New(basicauth.Config{
		Authorizer: func(name, key string) bool {
			user, ok := users.ByKey(key)
			return ok && user.Name == name
		},
	})
}

// LoadUser refuses nobody.
func LoadUser(users *store.Users) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if user, ok := users.ByKey(c.Get(keyHeader)); ok {
			c.Locals("user", user)
		}
		return c.Next()
	}
}

func Current(c *fiber.Ctx) (store.User, bool) {
	user, ok := c.Locals("user").(store.User)
	return user, ok
}

func RequireUser(c *fiber.Ctx) error {
	if c.Locals("user") == nil {
		return fiber.ErrUnauthorized
	}
	return c.Next()
}

// RequireAdmin returns no error. Leaving out the call of Next is what stops the request.
func RequireAdmin(c *fiber.Ctx) error {
	if user, _ := Current(c); !user.IsAdmin {
		return c.Status(fiber.StatusForbidden).JSON(fiber.Map{"error": "administrators only"})
	}
	return c.Next()
}

func RequireRole(roles ...store.Role) fiber.Handler {
	allowed := map[store.Role]bool{}
	for _, role := range roles {
		allowed[role] = true
	}
	return func(c *fiber.Ctx) error {
		if user, ok := Current(c); ok && allowed[user.Role] {
			return c.Next()
		}
		return fiber.NewError(fiber.StatusForbidden, "wrong role")
	}
}

func LoginRedirect(c *fiber.Ctx) error {
	if _, ok := Current(c); !ok {
		return c.Redirect("/")
	}
	return c.Next()
}

// MembersOnly sets a status, but still calls Next.
func MembersOnly(c *fiber.Ctx) error {
	if _, ok := Current(c); !ok {
		c.Status(fiber.StatusUnauthorized)
	}
	return c.Next()
}
