// Package store holds the forum's users.
package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
)

type Role string

const (
	Admin     Role = "admin"
	Moderator Role = "moderator"
)

type User struct {
	Name         string `json:"name"`
	PasswordHash string `json:"password_hash"`
	APIKey       string `json:"api_key"`
	Roles        []Role `json:"roles"`
	Banned       bool   `json:"banned"`
}

func (u *User) Has(role Role) bool {
	for _, held := range u.Roles {
		if held == role {
			return true
		}
	}
	return false
}

var (
	byName = make(map[string]*User)
	byKey  = make(map[string]*User)
)

func Init(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var users []User
	if err := json.Unmarshal(data, &users); err != nil {
		return err
	}
	for i := range users {
		byName[users[i].Name] = &users[i]
		byKey[users[i].APIKey] = &users[i]
	}
	return nil
}

func ByName(name string) *User { return byName[name] }

func ByKey(key string) *User { return byKey[key] }

func PasswordMatches(name, password string) bool {
	user := byName[name]
	return user != nil && user.PasswordHash == fmt.Sprintf("%x", sha256.Sum256([]byte(password)))
}
