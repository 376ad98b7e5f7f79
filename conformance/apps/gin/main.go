// Shop is built on Gin. Its users sign in for a JWT that lists their roles.
package main

import (
	"log"
	"os"

	"github.com/gin-gonic/gin"

	"example.com/shop/auth"
	"example.com/shop/handlers"
	"example.com/shop/routes"
	"example.com/shop/store"
)

func main() {
	users, err := store.Load("users.json")
	if err != nil {
		log.Fatal(err)
	}
	tokens := auth.NewTokens([]byte(os.Getenv("SECRET")))

	router := gin.New()
	router.Use(gin.Logger(), gin.CustomRecovery(handlers.Recovered))
	routes.Register(router, users, tokens)
	log.Fatal(router.Run("127.0.0.1:8080"))
}
