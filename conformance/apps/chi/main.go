// Tracker is built on chi. A JWT names the user, whose record holds the roles.
package main

import (
	"errors"
	"log"
	"net/http"
	"os"

	"example.com/tracker/routes"
	"example.com/tracker/store"
)

func main() {
	users, err := store.NewFileUsers("users.json")
	if err != nil {
		log.Fatal(err)
	}
	server := routes.NewServer(users, []byte(os.Getenv("SECRET")))
	if err := http.ListenAndServe("127.0.0.1:8080", server.Router); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}
