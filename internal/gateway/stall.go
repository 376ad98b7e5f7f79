package gateway

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// A limit on a whole request or answer would cut streams short. These limit each wait for the client.

// A stallListener's connections give up on a client that does not read.
type stallListener struct {
	net.Listener
	limit time.Duration
}

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &stallConn{conn, l.limit}, nil
}

type stallConn struct {
	net.Conn
	limit time.Duration
}

func (c *stallConn) Write(data []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(c.limit)); err != nil {
		return 0, err
	}
	return c.Conn.Write(data)
}

// CloseWrite lets the server deliver an answer before it drops a body that it has not read.
func (c *stallConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return c.Close()
}

// A stallBody gives up on a client that stops sending.
type stallBody struct {
	io.ReadCloser
	limit time.Duration
	ended atomic.Bool

	mu sync.Mutex
	// connection is nil once the body or its request has ended, when a deadline would hit something else.
	connection *http.ResponseController
}

type bodyKey struct{}

// watchBody gives a copy of the request, since the server must find its own body on the original.
func watchBody(w http.ResponseWriter, r *http.Request, limit time.Duration) (*http.Request, *stallBody) {
	b := &stallBody{ReadCloser: r.Body, limit: limit, connection: http.NewResponseController(w)}
	b.extend() // The server itself reads a body that the handler has left.
	r = r.WithContext(context.WithValue(r.Context(), bodyKey{}, b))
	r.Body = b
	return r, b
}

// closeIfUnread has an answer end its connection if it comes before the end of the request's
// body. Should the rest then stall, it could otherwise be taken for the next request.
func closeIfUnread(r *http.Request, answer http.Header) {
	if b, ok := r.Context().Value(bodyKey{}).(*stallBody); ok && r.ContentLength < 0 && !b.ended.Load() {
		answer.Set("Connection", "close")
	}
}

func (b *stallBody) Read(data []byte) (int, error) {
	b.extend()
	n, err := b.ReadCloser.Read(data)
	if err != nil {
		b.ended.Store(errors.Is(err, io.EOF))
		b.release()
	}
	return n, err
}

func (b *stallBody) extend() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.connection != nil {
		_ = b.connection.SetReadDeadline(time.Now().Add(b.limit)) // If the connection is closed, reading says so.
	}
}

func (b *stallBody) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.connection = nil
}
