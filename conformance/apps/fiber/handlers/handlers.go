// Package handlers answers the fleet's requests.
package handlers

import (
	"github.com/gofiber/fiber/v2"

	"example.com/fleet/auth"
	"example.com/fleet/store"
)

func reply(c *fiber.Ctx, data string) error {
	return c.JSON(fiber.Map{"result": "handler-ran", "data": data})
}

// Text answers with fixed content.
func Text(content string) fiber.Handler {
	return func(c *fiber.Ctx) error { return reply(c, content) }
}

func Shifts(c *fiber.Ctx) error {
	if user, ok := auth.Current(c); !ok || user.Name != c.Params("username") {
		return c.SendStatus(fiber.StatusForbidden)
	}
	return reply(c, "shifts")
}

type Vehicles struct{}

func (v *Vehicles) Register(router fiber.Router) {
	router.Get("/", v.list)
	router.Get("/:id<int>", v.show)
	router.Put("/:id", auth.RequireRole(store.RoleDispatcher, store.RoleDriver), v.change)
	router.Delete("/:id", auth.RequireRole(store.RoleDispatcher), auth.RequireAdmin, v.change)
	router.Post("/:id/refuel", v.refuel)
}

func (v *Vehicles) list(c *fiber.Ctx) error   { return reply(c, "vehicles") }
func (v *Vehicles) show(c *fiber.Ctx) error   { return reply(c, c.Params("id")) }
func (v *Vehicles) change(c *fiber.Ctx) error { return reply(c, c.Params("id")) }

func (v *Vehicles) refuel(c *fiber.Ctx) error {
	if err := checkDriver(c); err != nil {
		return err
	}
	return reply(c, "refuelled")
}

func checkDriver(c *fiber.Ctx) error {
	if user, _ := auth.Current(c); user.Role != store.RoleDriver {
		return fiber.ErrForbidden
	}
	return nil
}
