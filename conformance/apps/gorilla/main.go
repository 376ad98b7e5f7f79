// Forum is built on gorilla/mux. A signed cookie names the user, whose record lists the groups.
package main

import (
	"log"
	"net/http"
	"os"
	"time"

	"example.com/forum/auth"
	"example.com/forum/routes"
	"example.com/forum/store"
)

func main() {
	if err := store.Init("users.json"); err != nil {
		log.Fatal(err)
	}
	auth.Init([]byte(os.Getenv("SECRET")))
	server := http.Server{
		Addr:              "127.0.0.1:8080",
		Handler:           http.MaxBytesHandler(routes.New(), 1<<20),
		ReadHeaderTimeout: 5 * time.Second,
	}
	log.Fatal(server.ListenAndServe())
}
