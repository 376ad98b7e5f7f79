// Package routes maps the shop's paths to handlers.
package routes

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"example.com/shop/auth"
	"example.com/shop/handlers"
	"example.com/shop/orders"
	"example.com/shop/store"
)

func Register(router *gin.Engine, users *store.Users, tokens *auth.Tokens) {
	accounts := &handlers.Accounts{Users: users, Tokens: tokens}

	router.GET("/", handlers.Text("home"))
	router.Any("/ping", handlers.Text("pong"))
	router.GET("/assets/*file", handlers.Text("asset"))
	router.POST("/login", accounts.Login)
	router.Group("/partner", gin.BasicAuth(users.Keys())).GET("/feed", handlers.Text("feed"))

	router.Use(tokens.LoadClaims)
	router.GET("/me", accounts.Profile)
	router.GET("/settings", auth.LoginRedirect, handlers.Text("settings"))
	router.GET("/baskets/:username", accounts.Basket)
	router.GET("/offers", auth.MembersOnly, handlers.Text("offers"))
	router.GET("/history", auth.AuditMembers, handlers.Text("history"))
	// The guard stands after the handler.
	router.GET("/backup", handlers.Text("backup"), auth.RequireClaims)
	router.POST("/reindex", auth.AdminHandler(handlers.Text("reindexed")))

	v1 := router.Group("/api").Group("/v1/")
	addProducts(v1.Group("/products"))
	addReviews(v1)
	new(orders.Controller).Mount(v1.Group("", tokens.RequireToken()))
	addAdmin(router, tokens)

	// A group copies the middleware that its parent has then, so late is not guarded.
	late := router.Group("/late")
	router.Use(auth.RequireClaims)
	late.GET("/news", handlers.Text("news"))
	router.GET("/late/letters", handlers.Text("letters"))
}

func addProducts(group *gin.RouterGroup) {
	var products handlers.Products
	editor, admin := auth.RequireAnyRole(auth.RoleEditor), auth.RequireAnyRole(auth.RoleAdmin)
	table := []struct {
		method, path string
		guards       []gin.HandlerFunc
		handler      gin.HandlerFunc
	}{
		{http.MethodGet, "/", nil, products.List},
		{http.MethodGet, "/:id", nil, products.Show},
		{http.MethodPost, "/", []gin.HandlerFunc{editor}, products.Create},
		{http.MethodDelete, "/:id", []gin.HandlerFunc{editor, admin}, products.Delete},
	}
	for _, route := range table {
		group.Handle(route.method, route.path, append(route.guards, route.handler)...)
	}
	group.Match([]string{http.MethodPut, http.MethodPatch}, "/:id", auth.RequireClaims, products.Update)
	group.POST("/:id/publish", products.Publish)
	group.POST("/:id/discount", products.Discount)
}

func addReviews(parent *gin.RouterGroup) {
	reviews := parent.Group("/reviews", auth.RequireClaimsExcept("/api/v1/reviews/:id/flag"))
	{
		reviews.GET("", handlers.Text("reviews"))
		reviews.POST("", handlers.Text("reviewed"))
		reviews.POST("/:id/flag", handlers.Text("flagged"))
	}
}

func addAdmin(router *gin.Engine, tokens *auth.Tokens) {
	admin := router.Group("/admin")
	// Use reaches neither the route nor the group that come before it.
	admin.GET("/status", handlers.Text("status"))
	reports := admin.Group("/reports")
	admin.Use(tokens.RequireToken(), auth.RequireAnyRole(auth.RoleAdmin))
	reports.GET("/sales", handlers.Text("sales"))
	admin.GET("/users", handlers.Text("users"))
	admin.Group("/users").DELETE("/:id", handlers.Text("deleted"))

	// These share the prefix, but not the group.
	router.GET("/admin/help", handlers.Text("help"))
	router.Group("/admin").POST("/import", handlers.Text("imported"))
}
