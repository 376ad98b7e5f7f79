// Wiki is built on net/http alone. Its users sign in for a session cookie.
package main

import (
	"log"
	"net/http"
	"time"

	"example.com/wiki/auth"
	"example.com/wiki/routes"
	"example.com/wiki/store"
)

func main() {
	db, err := store.Open("users.json")
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{
		Addr:              "127.0.0.1:8080",
		Handler:           logRequests(auth.LoadUser(db)(routes.New(db))),
		ReadHeaderTimeout: 5 * time.Second,
	}
	log.Fatal(server.ListenAndServe())
}

func logRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		next.ServeHTTP(w, r)
		log.Println(r.Method, r.URL.Path, time.Since(start))
	})
}
