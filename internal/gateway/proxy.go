package gateway

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whocan-dev/whocan/enforce"
)

const (
	maxIdleConnections = 512
	connectTimeout     = 10 * time.Second
	idleTimeout        = 2 * time.Minute
	copyBufferSize     = 32 << 10
)

// newTransport uses no proxy from the environment, since credentials pass through it.
func newTransport(timeouts Timeouts) *http.Transport {
	return &http.Transport{
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout:   connectTimeout,
		ResponseHeaderTimeout: timeouts.Upstream,
		ExpectContinueTimeout: time.Second,
		IdleConnTimeout:       idleTimeout,
		MaxIdleConnsPerHost:   maxIdleConnections,
		DisableCompression:    true,
	}
}

// proxy passes on the requests that the guard has admitted.
func (g *Gateway) proxy() http.Handler {
	filter := newHeaderFilter(slices.Concat(untrusted, forwarding, g.options.StripHeaders))
	proxy := &httputil.ReverseProxy{
		// Rewrite runs after the headers that Connection names are removed, so a client cannot name those set here.
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			r.SetURL(g.options.Upstream)
			r.Out.Host, r.Out.Trailer = r.In.Host, nil
			filter.strip(r.Out.Header)
			g.setForwarding(r)
			for i, value := range identityValues(enforce.Caller(r.In.Context())) {
				if value != "" {
					r.Out.Header[identityHeaders[i]] = []string{value}
				}
			}
			// After an upgrade to anything else, such as h2c, further requests would pass undecided.
			if !strings.EqualFold(r.Out.Header.Get("Upgrade"), "websocket") {
				delete(r.Out.Header, "Upgrade")
				delete(r.Out.Header, "Connection")
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode != http.StatusSwitchingProtocols {
				closeIfUnread(response.Request, response.Header)
			} else if response.Request.Header.Get("Upgrade") == "" {
				return errors.New("it switched protocols unasked")
			}
			return nil
		},
		Transport:    g.transport,
		BufferPool:   &bufferPool{},
		ErrorHandler: g.upstreamFailed,
		ErrorLog:     g.errorLog(),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength < 0 {
			// The service may answer while such a body still streams. Only a server that always allows that fails here.
			_ = http.NewResponseController(w).EnableFullDuplex()
		}
		proxy.ServeHTTP(w, r)
	})
}

func (g *Gateway) setForwarding(r *httputil.ProxyRequest) {
	if !g.options.TrustForwarded {
		r.SetXForwarded()
		return
	}
	r.Out.Header["X-Forwarded-For"] = r.In.Header["X-Forwarded-For"]
	r.SetXForwarded()
	for _, name := range forwarding {
		if values := r.In.Header[name]; values != nil && name != "X-Forwarded-For" {
			r.Out.Header[name] = values
		}
	}
}

func (g *Gateway) upstreamFailed(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusBadGateway
	if os.IsTimeout(err) {
		status = http.StatusGatewayTimeout
	}
	if r.Context().Err() == nil {
		g.trouble("upstream", fmt.Errorf("no answer from the upstream: %w", err))
	}
	closeIfUnread(r, w.Header())
	http.Error(w, http.StatusText(status), status)
}

// A bufferPool spares each answer the making of a buffer, which costs more than deciding it.
type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Get() []byte {
	if buffer, ok := p.pool.Get().(*[copyBufferSize]byte); ok {
		return buffer[:]
	}
	return make([]byte, copyBufferSize)
}

func (p *bufferPool) Put(buffer []byte) { p.pool.Put((*[copyBufferSize]byte)(buffer)) }
