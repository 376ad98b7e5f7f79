// Package store reads the clinic's users.
package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

type Role string

const (
	RoleVet   Role = "vet"
	RoleNurse Role = "nurse"
)

type User struct {
	Name         string `json:"name"`
	PasswordHash string `json:"password_hash"`
	APIKey       string `json:"api_key"`
	Role         Role   `json:"role"`
	IsAdmin      bool   `json:"is_admin"`
}

type Users []User

func Load(path string) (Users, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var users Users
	err = json.NewDecoder(file).Decode(&users)
	return users, err
}

func (u Users) ByPassword(name, password string) (*User, error) {
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(password)))
	return u.find(func(user User) bool { return user.Name == name && user.PasswordHash == hash })
}

func (u Users) ByKey(key string) (*User, error) {
	return u.find(func(user User) bool { return user.APIKey == key })
}

func (u Users) find(matches func(User) bool) (*User, error) {
	i := slices.IndexFunc(u, matches)
	if i < 0 {
		return nil, errors.New("no such user")
	}
	return &u[i], nil
}
