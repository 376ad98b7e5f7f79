package auth

import (
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"
)

const (
	RoleAdmin  = "admin"
	RoleEditor = "editor"

	ClaimsKey   = "claims"
	tokenHeader = "X-Token"
)

func (t *Tokens) RequireToken() gin.HandlerFunc {
	return func(c *gin.Context) {
		claims, err := t.parse(c.GetHeader(tokenHeader))
		if err != nil {
			c.AbortWithStatusJSON(http.StatusUnauthorized, gin.H{"error": err.Error()})
			return
		}
		c.Set(ClaimsKey, claims)
		c.Next()
	}
}

// LoadClaims refuses nobody. Gin goes on although it does not call Next.
func (t *Tokens) LoadClaims(c *gin.Context) {
	if claims, err := t.parse(c.Request.Header.Get(tokenHeader)); err == nil {
		c.Set(ClaimsKey, claims)
	}
}

func ClaimsOf(c *gin.Context) *Claims {
	value, exists := c.Get(ClaimsKey)
	if !exists {
		return nil
	}
	return value.(*Claims)
}

// RequireClaims calls Next even after Abort, which does no harm.
func RequireClaims(c *gin.Context) {
	if _, exists := c.Get(ClaimsKey); !exists {
		c.AbortWithStatus(http.StatusUnauthorized)
	}
	c.Next()
}

func RequireAnyRole(roles ...string) gin.HandlerFunc {
	return func(c *gin.Context) {
		if claims := ClaimsOf(c); claims != nil {
			for _, role := range roles {
				if slices.Contains(claims.Roles, role) {
					return
				}
			}
		}
		turnAway(c, "missing role")
	}
}

// turnAway answers with status 200, and puts the error in the body.
func turnAway(c *gin.Context, reason string) {
	c.JSON(http.StatusOK, gin.H{"result": "request-refused", "reason": reason})
	c.Abort()
}

func LoginRedirect(c *gin.Context) {
	if ClaimsOf(c) == nil {
		c.Redirect(http.StatusFound, "/login")
		c.Abort()
	}
}

// RequireClaimsExcept lets anyone read, and lets anyone call the listed routes.
func RequireClaimsExcept(open ...string) gin.HandlerFunc {
	return func(c *gin.Context) {
		if c.Request.Method == http.MethodGet || slices.Contains(open, c.FullPath()) {
			c.Next()
			return
		}
		RequireClaims(c)
	}
}

// AdminHandler wraps a handler, so it needs no Abort.
func AdminHandler(handler gin.HandlerFunc) gin.HandlerFunc {
	return func(c *gin.Context) {
		if claims := ClaimsOf(c); claims == nil || !slices.Contains(claims.Roles, RoleAdmin) {
			c.Status(http.StatusForbidden)
			return
		}
		handler(c)
	}
}

// MembersOnly forgets Abort, so the handler runs after the refusal is written.
func MembersOnly(c *gin.Context) {
	if ClaimsOf(c) == nil {
		c.JSON(http.StatusUnauthorized, gin.H{"error": "members only"})
		return
	}
	c.Next()
}

// AuditMembers aborts when the handler has already run.
func AuditMembers(c *gin.Context) {
	c.Next()
	if ClaimsOf(c) == nil {
		c.AbortWithStatus(http.StatusUnauthorized)
	}
}
