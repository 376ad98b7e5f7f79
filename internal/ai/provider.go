package ai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const (
	// retries is how often the SDKs repeat a request that met a rate limit, an overload or a broken connection.
	retries = 3
	// maxReply bounds the bytes that are read from a server.
	maxReply = 4 << 20
)

// A request is one turn of a conversation, in neither wire format. Its JSON is what the cache knows it by.
type request struct {
	System   string
	Messages []message
	Tools    []inspect.Tool
	// MustAnswer forbids calls of the tools.
	MustAnswer bool
	MaxTokens  int
}

// A message is the model's Reply, or else the Results of its calls and then a Text.
type message struct {
	Reply   *reply
	Results []toolResult
	Text    string
}

type reply struct {
	Text  string
	Calls []toolCall
	// Raw is the reply as it came, where the server needs parts of it back unchanged.
	Raw json.RawMessage `json:",omitempty"`
	// Cut is true if the reply ran into the limit on its length.
	Cut                       bool
	InputTokens, OutputTokens int
}

type toolCall struct {
	ID, Name, Input string
}

type toolResult struct {
	ID, Text string
	Failed   bool
}

// A wire sends a request in one format.
type wire func(context.Context, *Server, request) (*reply, error)

// A provider is a wire format with the variables that its SDK is usually given.
type provider struct {
	name, prefix string
	home, model  string
	send         wire
}

func providers() []provider {
	return []provider{
		{"anthropic", "ANTHROPIC_", "https://api.anthropic.com", defaultAnthropicModel, sendAnthropic},
		{"openai", "OPENAI_", "https://api.openai.com/v1", "", sendOpenAI},
	}
}

// Providers lists the names of the wire formats.
func Providers() (names []string) {
	for _, p := range providers() {
		names = append(names, p.name)
	}
	return names
}

// A Server is where a model is asked.
type Server struct {
	Provider, Model string

	provider provider
	address  *url.URL
	getenv   func(string) string
	client   *http.Client
}

// Address is the server's URL, without any password or query.
func (s *Server) Address() string {
	return (&url.URL{Scheme: s.address.Scheme, Host: s.address.Host, Path: s.address.Path}).String()
}

// variable reads one of the provider's environment variables.
func (s *Server) variable(name string) string {
	return strings.TrimSpace(s.getenv(s.provider.prefix + name))
}

// Choose finds the server from the user's options, which may be empty, and the environment.
// It does not guess between two providers, since code is about to be sent to one.
func Choose(name, model string, getenv func(string) string) (*Server, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	var best []*Server
	rank := 0
	for _, p := range providers() {
		s := &Server{Provider: p.name, provider: p, getenv: getenv}
		own := 0
		switch {
		case name != "" && name != p.name:
			continue
		case s.variable("BASE_URL") != "":
			own = 2 // An address is set for a purpose, while a key may just be there.
		case s.variable("API_KEY") != "" || s.variable("AUTH_TOKEN") != "":
			own = 1
		case name != "":
			return nil, fmt.Errorf("set %[1]sAPI_KEY, or %[1]sBASE_URL for a server of your own", p.prefix)
		default:
			continue
		}
		if own > rank {
			best, rank = nil, own
		}
		if own == rank {
			best = append(best, s)
		}
	}
	switch {
	case len(best) == 0 && name != "":
		return nil, fmt.Errorf("unknown provider %q; %s", name, spelling.Hint(name, Providers()))
	case len(best) == 0:
		return nil, errors.New("no model is set up; set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as Ollama or llama.cpp")
	case len(best) > 1:
		return nil, errors.New("the environment sets up both anthropic and openai; choose one with --ai-provider")
	}
	return best[0], best[0].complete(model)
}

func (s *Server) complete(model string) (err error) {
	s.address, err = url.Parse(cmp.Or(s.variable("BASE_URL"), s.provider.home))
	if err != nil || s.address.Host == "" || s.address.Scheme != "http" && s.address.Scheme != "https" {
		return fmt.Errorf("%sBASE_URL must be a URL such as http://localhost:8080/v1", s.provider.prefix)
	}
	if s.Model = cmp.Or(strings.TrimSpace(model), s.variable("MODEL"), s.provider.model); s.Model == "" && s.atHome() {
		return errors.New("name a model with --ai-model")
	}
	// A server that holds one model takes any name.
	s.Model = cmp.Or(s.Model, "default")
	// A redirect would send the code to a place that the user was not told of.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	s.client = &http.Client{CheckRedirect: stay, Transport: bounded{http.DefaultTransport}}
	return nil
}

// atHome reports whether the server is the provider's own.
func (s *Server) atHome() bool { return strings.TrimSuffix(s.Address(), "/") == s.provider.home }

type bounded struct {
	http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (b bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := b.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}

// refused describes an error status. A server may quote the key that it was sent.
func (s *Server) refused(status int, said string) error {
	const longest = 200
	for _, name := range []string{"API_KEY", "AUTH_TOKEN"} {
		if key := s.variable(name); len(key) > 3 {
			said = strings.ReplaceAll(said, key, "[key]")
		}
	}
	text := fmt.Sprintf("the server answered with status %d", status)
	if said != "" {
		text += " (" + shorten(said, longest) + ")"
	}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		text += "; check " + s.provider.prefix + "API_KEY"
	case http.StatusNotFound:
		text += "; check --ai-model and " + s.provider.prefix + "BASE_URL"
	}
	return &statusError{status, text}
}

type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string { return e.text }

// ofRequest reports whether the fault lay in the one request, and not in the server or the set-up.
func (e *statusError) ofRequest() bool {
	return e.status == http.StatusBadRequest || e.status == http.StatusRequestEntityTooLarge || e.status == http.StatusUnprocessableEntity
}

// unreachable describes any other failure, without the address, which may hold a password.
func unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the server could not be reached (%w)", failed.Err)
	}
	return fmt.Errorf("the server's reply could not be read (%s)", shorten(err.Error(), maxWords))
}
