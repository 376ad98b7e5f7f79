// Package store reads the shop's users.
package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
)

type User struct {
	Name         string   `json:"name"`
	PasswordHash string   `json:"password_hash"`
	APIKey       string   `json:"api_key"`
	Roles        []string `json:"roles"`
}

type Users struct{ all []User }

func Load(path string) (*Users, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	users := &Users{}
	return users, json.Unmarshal(data, &users.all)
}

func (u *Users) ByPassword(name, password string) (User, bool) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(password)))
	for _, user := range u.all {
		if user.Name == name && user.PasswordHash == hash {
			return user, true
		}
	}
	return User{}, false
}

// Keys gives each user's API key by name.
func (u *Users) Keys() map[string]string {
	keys := map[string]string{}
	for _, user := range u.all {
		keys[user.Name] = user.APIKey
	}
	return keys
}
