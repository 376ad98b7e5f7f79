// Clinic is built on Echo. Its users sign in for a JWT, or send an API key.
package main

import (
	"log"
	"os"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"example.com/clinic/auth"
	"example.com/clinic/handlers"
	"example.com/clinic/routes"
	"example.com/clinic/store"
)

func main() {
	users, err := store.Load("users.json")
	if err != nil {
		log.Fatal(err)
	}
	service := &auth.Service{Users: users, Secret: []byte(os.Getenv("SECRET"))}

	e := echo.New()
	e.HTTPErrorHandler = handlers.Failed
	e.Pre(middleware.RemoveTrailingSlash())
	e.Use(middleware.Recover(), middleware.RequestID())
	routes.Register(e, service)
	// Echo's own Use, unlike a group's, also reaches the routes that came before it.
	e.Use(service.RequireTokenUnder("/internal/"))
	e.Logger.Fatal(e.Start("127.0.0.1:8080"))
}
