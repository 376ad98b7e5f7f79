// Package orders registers its own routes on the router that it is given.
package orders

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"example.com/shop/auth"
)

type Controller struct{}

func (o *Controller) Mount(router gin.IRouter) {
	group := router.Group("orders")
	group.GET("", o.list)
	group.GET(":id", o.show)
	// Use returns the group itself, so it also guards the route on the next line.
	group.Use(auth.RequireAnyRole(auth.RoleEditor, auth.RoleAdmin)).POST("/:id/ship", o.change)
	group.POST("/:id/refund", o.change)
}

func (o *Controller) list(c *gin.Context)   { c.String(http.StatusOK, "handler-ran") }
func (o *Controller) show(c *gin.Context)   { c.String(http.StatusOK, "handler-ran %s", c.Param("id")) }
func (o *Controller) change(c *gin.Context) { c.String(http.StatusAccepted, "handler-ran") }
