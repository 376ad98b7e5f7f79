// Package store finds the tracker's users.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
)

type Role string

const (
	RoleMaintainer Role = "maintainer"
	RoleTriager    Role = "triager"
)

type User struct {
	Name         string `json:"name"`
	PasswordHash string `json:"password_hash"`
	Role         Role   `json:"role"`
	IsAdmin      bool   `json:"is_admin"`
	Disabled     bool   `json:"disabled"`
}

func (u *User) HasPassword(password string) bool {
	return u.PasswordHash == fmt.Sprintf("%x", sha256.Sum256([]byte(password)))
}

func (u *User) CanTriage() bool {
	switch u.Role {
	case RoleMaintainer, RoleTriager:
		return true
	default:
		return u.IsAdmin
	}
}

type Users interface {
	Find(ctx context.Context, name string) (*User, error)
}

// fileUsers reads its file for each query.
type fileUsers struct{ path string }

func NewFileUsers(path string) (Users, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return &fileUsers{path: path}, nil
}

func (f *fileUsers) Find(_ context.Context, name string) (*User, error) {
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	var users []*User
	if err := json.Unmarshal(data, &users); err != nil {
		return nil, err
	}
	for _, user := range users {
		if user.Name == name {
			return user, nil
		}
	}
	return nil, fmt.Errorf("no user is called %q", name)
}
