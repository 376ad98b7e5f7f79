// Package handlers answers the clinic's requests.
package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/clinic/auth"
	"example.com/clinic/store"
)

func reply(c echo.Context, data any) error {
	return c.JSON(http.StatusOK, echo.Map{"result": "handler-ran", "data": data})
}

// Text answers with fixed content.
func Text(content string) echo.HandlerFunc {
	return func(c echo.Context) error { return reply(c, content) }
}

// Failed answers an error. A missing API key comes here with status 400.
func Failed(err error, c echo.Context) {
	if failure, ok := errors.AsType[*echo.HTTPError](err); ok && failure.Code == http.StatusBadRequest {
		err = echo.NewHTTPError(failure.Code, "request-refused")
	}
	c.Echo().DefaultHTTPErrorHandler(err, c)
}

func Login(service *auth.Service) echo.HandlerFunc {
	return func(c echo.Context) error {
		var form struct{ Username, Password string }
		if err := c.Bind(&form); err != nil {
			return err
		}
		user, err := service.Users.ByPassword(form.Username, form.Password)
		if err != nil {
			return echo.ErrUnauthorized
		}
		token, err := service.Issue(user)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, echo.Map{"result": "handler-ran", "token": token})
	}
}

func Bills(c echo.Context) error {
	if claims := auth.ClaimsOf(c); claims == nil || claims.Subject != c.Param("username") && !claims.IsAdmin {
		return echo.ErrForbidden
	}
	return reply(c, "bills")
}

func Purge(c echo.Context) error {
	if err := auth.CheckAdmin(c); err != nil {
		return err
	}
	return reply(c, "purged")
}

// Export goes on for everyone, since DenyGuests gives it no error.
func Export(c echo.Context) error {
	if err := auth.DenyGuests(c); err != nil {
		return err
	}
	return reply(c, "export")
}

type Pets struct{}

// Register adds the routes to a group that has verified the token.
func (p *Pets) Register(g *echo.Group) {
	g.GET("", p.list)
	g.GET("/:id", p.show)
	g.Match([]string{http.MethodPut, http.MethodPatch}, "/:id", p.change, auth.RequireRole(store.RoleVet, store.RoleNurse))
	g.DELETE("/:id", p.change, auth.RequireRole(store.RoleVet), auth.RequireAdmin)
	g.POST("/:id/prescriptions", p.prescribe)
}

func (p *Pets) list(c echo.Context) error   { return reply(c, "pets") }
func (p *Pets) show(c echo.Context) error   { return reply(c, c.Param("id")) }
func (p *Pets) change(c echo.Context) error { return reply(c, c.Param("id")) }

func (p *Pets) prescribe(c echo.Context) error {
	if claims := auth.ClaimsOf(c); claims == nil || claims.Role != store.RoleVet {
		return c.String(http.StatusForbidden, "vets only")
	}
	return reply(c, "prescribed")
}
