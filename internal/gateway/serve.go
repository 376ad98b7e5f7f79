package gateway

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
)

const maxHeaderBytes = 64 << 10

// Serve decides the requests that come to the listener, and serves health and metrics on admin
// unless that is nil. When the context ends, it lets requests finish and closes the log.
func (g *Gateway) Serve(ctx context.Context, listener, admin net.Listener) error {
	g.reloadKeys(ctx)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()

	// Each request holds this for reading. A Server forgets one that has become a WebSocket.
	var underWay sync.RWMutex
	main, side := g.server(requests, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !underWay.TryRLock() {
			panic(http.ErrAbortHandler)
		}
		defer underWay.RUnlock()
		if r.Body != http.NoBody {
			var body *stallBody
			r, body = watchBody(w, r, g.options.Timeouts.Client)
			defer body.release()
		}
		g.handler.ServeHTTP(w, r)
	})), g.server(requests, g.admin())

	var running sync.WaitGroup
	faults := make([]error, 2)
	serve := func(fault *error, server *http.Server, l net.Listener) {
		defer stop()
		if err := server.Serve(stallListener{l, g.options.Timeouts.Client}); !errors.Is(err, http.ErrServerClosed) {
			*fault = fmt.Errorf("cannot serve on %s: %w", l.Addr(), err)
		}
	}
	running.Go(func() { serve(&faults[0], main, listener) })
	if admin != nil {
		running.Go(func() { serve(&faults[1], side, admin) })
	}
	running.Go(func() { g.keepFresh(ctx) })
	g.announce(listener, admin)

	<-ctx.Done()
	_ = side.Close() // Health fails from here on, which is all that closing is for.
	grace, cancel := context.WithTimeout(requests, g.options.Timeouts.Stop)
	defer cancel()
	if main.Shutdown(grace) != nil {
		g.notices.say("warning: ending the requests that did not finish in %s", g.options.Timeouts.Stop)
		_ = main.Close() // Its listener is closed already.
	}
	endRequests()
	underWay.Lock() // It is never unlocked, since no record may follow the closing of the log.
	running.Wait()
	g.transport.CloseIdleConnections()
	return errors.Join(append(faults, g.log.close())...)
}

func (g *Gateway) announce(listener, admin net.Listener) {
	if admin != nil {
		g.notices.say("/healthz and /metrics are on http://%s", admin.Addr())
	}
	role := "forward-auth for " + g.options.ForwardAuth
	if g.options.ForwardAuth == "" {
		role = "a proxy for " + g.options.Upstream.String()
	}
	g.reloading.Lock()
	defer g.reloading.Unlock()
	g.notices.say("listening on http://%s as %s, with policy %s", listener.Addr(), role, g.policy.Digest())
}

func (g *Gateway) server(base context.Context, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:                      handler,
		ReadHeaderTimeout:            g.options.Timeouts.Client,
		IdleTimeout:                  idleTimeout,
		MaxHeaderBytes:               maxHeaderBytes,
		DisableGeneralOptionsHandler: true,
		BaseContext:                  func(net.Listener) context.Context { return base },
		ErrorLog:                     g.errorLog(),
	}
}

// errorLog takes what net/http has to say.
func (g *Gateway) errorLog() *log.Logger { return log.New(httpErrors{g}, "", 0) }

type httpErrors struct{ *Gateway }

func (h httpErrors) Write(message []byte) (int, error) {
	h.trouble("http", errors.New(strings.TrimSpace(string(message))))
	return len(message), nil
}
