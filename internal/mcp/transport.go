package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A patient transport answers the requests that came before its input ended. The SDK's own
// drops them, so a script that pipes a few requests in would get nothing back.
type patient struct {
	sdk.Transport
}

// Connect implements sdk.Transport.
func (p patient) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := p.Transport.Connect(ctx)
	return &patientConn{Connection: conn, closed: make(chan struct{})}, err
}

type patientConn struct {
	sdk.Connection
	// pending holds, for each request, a channel that is closed once it is answered.
	pending   sync.Map
	closed    chan struct{}
	closeOnce sync.Once
}

// Read implements sdk.Connection.
func (c *patientConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription stays open for the whole session.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !strings.HasPrefix(request.Method, "subscriptions/") {
		c.pending.LoadOrStore(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		for _, answered := range c.pending.Range {
			select {
			case <-answered.(chan struct{}):
			case <-c.closed:
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

// Write implements sdk.Connection.
func (c *patientConn) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, found := c.pending.LoadAndDelete(response.ID); found {
			close(answered.(chan struct{}))
		}
	}
	return err
}

// Close implements sdk.Connection.
func (c *patientConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return c.Connection.Close()
}

// unclosed keeps the SDK from closing a stream that is the caller's.
type unclosed struct {
	io.Writer
}

// Close implements io.Closer.
func (unclosed) Close() error { return nil }
