// Package handlers answers the shop's requests.
package handlers

import (
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"

	"example.com/shop/auth"
	"example.com/shop/store"
)

func reply(c *gin.Context, data any) {
	c.JSON(http.StatusOK, gin.H{"result": "handler-ran", "data": data})
}

// Text answers with fixed content.
func Text(content string) gin.HandlerFunc {
	return func(c *gin.Context) { reply(c, content) }
}

// Recovered answers a request that panicked.
func Recovered(c *gin.Context, _ any) {
	c.AbortWithStatusJSON(http.StatusInternalServerError, gin.H{"result": "request-refused"})
}

type Accounts struct {
	Users  *store.Users
	Tokens *auth.Tokens
}

func (a *Accounts) Login(c *gin.Context) {
	var form struct{ Username, Password string }
	if err := c.ShouldBindJSON(&form); err != nil {
		c.JSON(http.StatusBadRequest, gin.H{"error": err.Error()})
		return
	}
	user, ok := a.Users.ByPassword(form.Username, form.Password)
	if !ok {
		c.JSON(http.StatusUnauthorized, gin.H{"error": "wrong password"})
		return
	}
	token, err := a.Tokens.Issue(user)
	if err != nil {
		c.AbortWithStatus(http.StatusInternalServerError)
		return
	}
	c.JSON(http.StatusOK, gin.H{"result": "handler-ran", "token": token})
}

// Profile panics if there are no claims.
func (a *Accounts) Profile(c *gin.Context) {
	claims := c.MustGet(auth.ClaimsKey).(*auth.Claims)
	reply(c, claims.Subject)
}

func (a *Accounts) Basket(c *gin.Context) {
	claims := auth.ClaimsOf(c)
	if claims == nil || claims.Subject != c.Param("username") {
		c.AbortWithStatus(http.StatusForbidden)
		return
	}
	reply(c, "basket")
}

type Products struct{}

func (Products) List(c *gin.Context)   { reply(c, "products") }
func (Products) Show(c *gin.Context)   { reply(c, c.Param("id")) }
func (Products) Create(c *gin.Context) { reply(c, "created") }
func (Products) Update(c *gin.Context) { reply(c, c.Param("id")) }
func (Products) Delete(c *gin.Context) { reply(c, c.Param("id")) }

func (Products) Publish(c *gin.Context) {
	if !checkEditor(c) {
		return
	}
	reply(c, "published")
}

// Discount does not return. Abort stops later handlers, but not the one that calls it.
func (Products) Discount(c *gin.Context) {
	if auth.ClaimsOf(c) == nil {
		c.AbortWithStatus(http.StatusUnauthorized)
	}
	reply(c, "discounted")
}

func checkEditor(c *gin.Context) bool {
	if claims := auth.ClaimsOf(c); claims != nil && slices.Contains(claims.Roles, auth.RoleEditor) {
		return true
	}
	c.JSON(http.StatusForbidden, gin.H{"error": "editors only"})
	return false
}
