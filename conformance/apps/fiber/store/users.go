// Package store reads the fleet's users.
package store

import (
	"encoding/json"
	"os"
)

type Role string

const (
	RoleDispatcher Role = "dispatcher"
	RoleDriver     Role = "driver"
)

type User struct {
	Name    string `json:"name"`
	APIKey  string `json:"api_key"`
	Role    Role   `json:"role"`
	IsAdmin bool   `json:"is_admin"`
}

type Users struct{ byKey map[string]User }

func Load(path string) (*Users, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var list []User
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, err
	}
	users := &Users{byKey: make(map[string]User, len(list))}
	for _, user := range list {
		users.byKey[user.APIKey] = user
	}
	return users, nil
}

func (u *Users) ByKey(key string) (User, bool) {
	user, ok := u.byKey[key]
	return user, ok
}
