package remote

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"time"
)

// maxHeader bounds the status line and the headers of an answer.
const maxHeader = 1 << 20

// A line is a connection that one request at a time writes to and reads from. For reads without
// TLS it takes the place of http.Transport, which hands each request between three goroutines
// and so doubles its cost. Writes stay with the transport, which knows when one was never sent.
type line struct {
	net.Conn
	budget io.LimitedReader
	in     *bufio.Reader
	out    *bufio.Writer
	used   bool
}

// direct sends a read, on an idle line if there is one.
func (c *Client) direct(ctx context.Context, request *http.Request) (*Response, error) {
	deadline := time.Now().Add(c.options.Timeout)
	select {
	case l := <-c.idle:
		// The target may have closed the line while it was idle.
		if response, err := c.over(ctx, l, request, deadline); err == nil || os.IsTimeout(err) || ctx.Err() != nil {
			return response, err
		}
	default:
	}
	conn, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, "tcp", net.JoinHostPort(c.URL.Hostname(), cmp.Or(c.URL.Port(), "80")))
	if err != nil {
		return nil, err
	}
	l := &line{Conn: conn, budget: io.LimitedReader{R: conn}, out: bufio.NewWriter(conn)}
	l.in = bufio.NewReader(&l.budget)
	return c.over(ctx, l, request, deadline)
}

// over makes one exchange, and then keeps the line if nothing of the answer is left on it.
func (c *Client) over(ctx context.Context, l *line, request *http.Request, deadline time.Time) (*Response, error) {
	reusable, stop := false, context.AfterFunc(ctx, func() { l.Close() })
	defer func() {
		if stop() && reusable {
			select {
			case c.idle <- l:
				return
			default:
			}
		}
		l.Close()
	}()
	if err := cmp.Or(l.SetDeadline(deadline), request.Write(l.out), l.out.Flush()); err != nil {
		return nil, err
	}
	for l.budget.N = maxHeader; ; {
		answer, err := http.ReadResponse(l.in, request) //nolint:bodyclose // Closing would read to the end, and the line is closed instead.
		switch {
		case err != nil:
			return nil, err
		case answer.StatusCode == http.StatusRequestTimeout && answer.Close && l.used:
			return nil, errors.New("the line was idle for too long")
		case answer.StatusCode < http.StatusOK && answer.StatusCode != http.StatusSwitchingProtocols:
			continue
		}
		l.budget.N, l.used = math.MaxInt64, true
		response, whole := c.read(request, answer)
		// What follows the answer to a HEAD may be a body that a careless server sent all the same.
		reusable = whole && !answer.Close && l.in.Buffered() == 0 && request.Method != http.MethodHead
		return response, nil
	}
}
