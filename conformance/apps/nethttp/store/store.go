// Package store keeps users and their sessions.
package store

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"sync"
)

type Role string

const (
	RoleAdmin  Role = "admin"
	RoleEditor Role = "editor"
)

type User struct {
	Name         string `json:"name"`
	PasswordHash string `json:"password_hash"`
	Role         Role   `json:"role"`
	Active       bool   `json:"active"`
}

var ErrNotFound = errors.New("not found")

type Store struct {
	users    map[string]*User
	mu       sync.Mutex
	sessions map[string]*User
}

func Open(path string) (*Store, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var users []*User
	if err := json.Unmarshal(data, &users); err != nil {
		return nil, err
	}
	s := &Store{users: map[string]*User{}, sessions: map[string]*User{}}
	for _, user := range users {
		s.users[user.Name] = user
	}
	return s, nil
}

func (s *Store) UserByPassword(name, password string) (*User, error) {
	user, ok := s.users[name]
	sum := sha256.Sum256([]byte(password))
	if !ok || subtle.ConstantTimeCompare([]byte(hex.EncodeToString(sum[:])), []byte(user.PasswordHash)) != 1 {
		return nil, ErrNotFound
	}
	return user, nil
}

func (s *Store) StartSession(user *User) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := rand.Text()
	s.sessions[id] = user
	return id
}

func (s *Store) UserBySession(id string) (*User, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	user, ok := s.sessions[id]
	if !ok {
		return nil, ErrNotFound
	}
	return user, nil
}
