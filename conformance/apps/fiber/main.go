// Fleet is built on Fiber. Its users send an API key, or a name and that key by HTTP Basic.
package main

import (
	"log"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/logger"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"example.com/fleet/routes"
	"example.com/fleet/store"
)

func main() {
	users, err := store.Load("users.json")
	if err != nil {
		log.Fatal(err)
	}
	app := fiber.New(fiber.Config{AppName: "Fleet"})
	app.Use(recover.New(), logger.New())
	routes.Register(app, users)
	log.Fatal(app.Listen("127.0.0.1:8080"))
}
