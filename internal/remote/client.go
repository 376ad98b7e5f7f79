// Package remote talks to the service under test, and to nothing else: it follows no redirect,
// uses no proxy, and bounds the rate of requests and the size and time of each answer.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxRetries = 3
	// maxPause is the longest Retry-After that is waited out.
	maxPause = 2 * time.Minute
	// maxSilences is how many requests in a row may go unanswered.
	maxSilences = 50
)

var errInterrupted = errors.New("the run was interrupted")

// Options say how gently the target is treated.
type Options struct {
	// Rate is in requests a second, and 0 for no limit.
	Rate        float64
	Concurrency int
	// Timeout bounds one request with its answer.
	Timeout time.Duration
	// MaxBody is how many bytes of an answer are read.
	MaxBody int64
	// CA holds PEM certificates to trust beside the system's.
	CA []byte
}

// A Client sends requests to one origin. It is safe for concurrent use.
type Client struct {
	// URL is the target, without a final slash.
	URL       *url.URL
	options   Options
	transport *http.Transport
	idle      chan *line
	limiter   *rate.Limiter
	// resume is when a 429 lets requests go on, in Unix nanoseconds.
	resume   atomic.Int64
	silences atomic.Int32
	gaveUp   atomic.Pointer[error]
}

// New checks the address of a target, and sends nothing.
func New(address string, options Options) (*Client, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	switch {
	case strings.Contains(address, "@") && (err != nil || u.User != nil || u.Host == ""):
		return nil, errors.New("the target must not hold credentials, which even the anonymous caller would send; put them in the identities file")
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("the target must be a URL that starts with http:// or https://, like https://staging.example.com")
	case u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the target must have no query string or fragment")
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if options.CA != nil {
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM(options.CA) {
			return nil, errors.New("the CA file holds no certificate in PEM form")
		}
	}
	c := &Client{URL: u, options: options, idle: make(chan *line, options.Concurrency), transport: &http.Transport{
		TLSClientConfig: config, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: options.Concurrency,
		MaxResponseHeaderBytes: maxHeader, DisableCompression: true, IdleConnTimeout: time.Minute,
	}}
	if options.Rate > 0 {
		c.limiter = rate.NewLimiter(rate.Limit(options.Rate), 1)
	}
	return c, nil
}

// Close drops the connections.
func (c *Client) Close() {
	for c.transport.CloseIdleConnections(); len(c.idle) > 0; {
		(<-c.idle).Close()
	}
}

// Concurrency is how many requests may be under way at once.
func (c *Client) Concurrency() int { return c.options.Concurrency }

// Resolve gives the URL of an escaped path. The target's own path goes before it, unless it is there already.
func (c *Client) Resolve(path, query string) *url.URL {
	if base := c.URL.EscapedPath(); base != "" && !strings.HasPrefix(path+"/", base+"/") {
		path = base + path
	}
	u := &url.URL{Scheme: c.URL.Scheme, Host: c.URL.Host, RawPath: path, RawQuery: query}
	u.Path, _ = url.PathUnescape(path) // Paths are made by escaping.
	return u
}

// Holds reports whether a URL is on the target's origin.
func (c *Client) Holds(u *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return u.Scheme == c.URL.Scheme && u.User == nil && (u.Host == c.URL.Host || strings.EqualFold(u.Hostname(), c.URL.Hostname()) && port(u) == port(c.URL))
}

// Plain gives a client for a token endpoint that the user named. It follows no redirect.
func (c *Client) Plain() *http.Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: c.transport, Timeout: c.options.Timeout, CheckRedirect: stay}
}

// A Request is one request to the target.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Writes reports whether a request with this method may change something.
func Writes(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions && method != http.MethodTrace
}

// Do sends a request. If the target asks for a pause, every request waits, and this one is sent again.
func (c *Client) Do(ctx context.Context, r Request) (*Response, error) {
	if !c.Holds(r.URL) {
		return nil, fmt.Errorf("%s is not the target", r.URL.Host)
	}
	for attempt := 0; ; attempt++ {
		if err := c.wait(ctx); err != nil {
			return nil, err
		}
		response, err := c.exchange(ctx, r)
		if err != nil {
			if ctx.Err() != nil {
				return nil, errInterrupted
			}
			if c.silences.Add(1) == maxSilences {
				c.giveUp("the target left %d requests in a row unanswered", maxSilences)
			}
			return nil, c.Explain(err)
		}
		c.silences.Store(0)
		pause, asked := response.pause(attempt)
		if !asked {
			return response, nil
		}
		if pause > maxPause {
			c.giveUp("the target asked for a pause of more than %v", maxPause)
			return response, nil
		}
		until := time.Now().Add(pause).UnixNano()
		for old := c.resume.Load(); old < until && !c.resume.CompareAndSwap(old, until); {
			old = c.resume.Load()
		}
		// A write that met a 503 may have been done.
		if attempt == maxRetries || response.Status != http.StatusTooManyRequests && Writes(r.Method) {
			return response, nil
		}
	}
}

// giveUp makes every later request fail unsent.
func (c *Client) giveUp(format string, args ...any) {
	err := fmt.Errorf("not sent: "+format, args...)
	c.gaveUp.CompareAndSwap(nil, &err)
}

// wait takes a turn under the rate, outside any pause.
func (c *Client) wait(ctx context.Context) error {
	for c.gaveUp.Load() == nil {
		if ctx.Err() != nil || c.limiter != nil && c.limiter.Wait(ctx) != nil {
			return errInterrupted
		}
		pause := time.Until(time.Unix(0, c.resume.Load()))
		if pause <= 0 {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return *c.gaveUp.Load()
}

// pause says how long an answer asks to be left alone, if it does.
func (r *Response) pause(attempt int) (time.Duration, bool) {
	if r.Status != http.StatusTooManyRequests && r.Status != http.StatusServiceUnavailable {
		return 0, false
	}
	asked := strings.TrimSpace(r.Header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(asked, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 2*maxPause.Seconds()) * float64(time.Second)), true
	}
	if date, err := http.ParseTime(asked); err == nil {
		return time.Until(date), true
	}
	return 250 * time.Millisecond << attempt, r.Status == http.StatusTooManyRequests
}

func (c *Client) exchange(ctx context.Context, r Request) (*Response, error) {
	request := &http.Request{Method: r.Method, URL: r.URL, Header: r.Header, Host: r.Header.Get("Host")}
	if len(r.Body) == 0 && !Writes(r.Method) && r.URL.Scheme == "http" {
		return c.direct(ctx, request)
	}
	if len(r.Body) > 0 {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.Body)), nil }
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(r.Body)), int64(len(r.Body))
	}
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	answer, err := c.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	response, _ := c.read(request, answer)
	return response, nil
}

// read takes as much of the body as it may, and reports whether that was all of it. The
// status stands even if the body is a stream, or is cut short.
func (c *Client) read(request *http.Request, answer *http.Response) (response *Response, whole bool) {
	response = &Response{URL: request.URL, Status: answer.StatusCode, Header: answer.Header}
	if answer.StatusCode == http.StatusSwitchingProtocols || response.is("event-stream") {
		return response, false
	}
	var err error
	response.Body, err = io.ReadAll(io.LimitReader(answer.Body, c.options.MaxBody))
	return response, err == nil && int64(len(response.Body)) < c.options.MaxBody
}

// Explain words an error alike on every run, and without anything that the target sent.
func (c *Client) Explain(err error) error {
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate was refused (%w); name its authority with --ca", cause.Err)
	}
	if cause, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("no connection: the name %s was not found", cause.Name)
	}
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	}
	if errors.Is(err, context.DeadlineExceeded) || os.IsTimeout(err) {
		return fmt.Errorf("no answer within %v", c.options.Timeout)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("no connection: %w", errno)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the connection was closed without an answer")
	}
	return fmt.Errorf("the answer is not %s", strings.ToUpper(c.URL.Scheme))
}
