package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A turn is what the stand-in for a model does with one request.
type turn struct {
	text string
	// tool and input make a native tool call.
	tool, input string
	cut, hang   bool
	// status and body replace the whole response.
	status int
	body   string
}

// A model is a server on loopback that speaks one wire format and follows a script. The last turn of each part repeats.
type model struct {
	t      *testing.T
	format string

	mu                    sync.Mutex
	investigation, advice []turn
	investigated, asked   []string
}

type object = map[string]any

const testKey = "key-for-this-test"

// serveModel points a rig at a new model. It refuses a conversation that a real server would.
func serveModel(r *rig, format string, investigation, advice []turn) *model {
	m := &model{t: r.t, format: format, investigation: investigation, advice: advice}
	server := httptest.NewServer(m)
	r.t.Cleanup(server.Close)
	prefix := strings.ToUpper(format)
	r.env = map[string]string{prefix + "_BASE_URL": server.URL, prefix + "_API_KEY": testKey}
	if format == "openai" {
		r.env[prefix+"_BASE_URL"] += "/v1"
	}
	return m
}

// requests returns the bodies that have come so far.
func (m *model) requests() (investigation, advice []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.investigated, m.asked
}

func (m *model) next(body string, hasTools bool) (turn, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	script, seen := m.advice, &m.asked
	if hasTools {
		script, seen = m.investigation, &m.investigated
	}
	*seen = append(*seen, body)
	return script[min(len(*seen), len(script))-1], len(*seen)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request conversation
	path := map[string]string{"anthropic": "/v1/messages", "openai": "/v1/chat/completions"}[m.format]
	if r.URL.Path != path || r.Header.Get("X-Api-Key") != testKey && r.Header.Get("Authorization") != "Bearer "+testKey {
		m.t.Errorf("the request is for %s, with the headers %v", r.URL.Path, r.Header)
	}
	if err := json.Unmarshal(body, &request); err != nil {
		m.t.Error(err)
	}
	if fault := request.fault(); fault != "" {
		m.t.Errorf("%s in %s", fault, body)
	}
	t, n := m.next(string(body), len(request.Tools) > 0)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case t.hang:
		<-r.Context().Done()
	case t.status != 0:
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(t.status)
		fmt.Fprint(w, t.body)
	case m.format == "anthropic":
		_ = json.NewEncoder(w).Encode(t.anthropic(fmt.Sprint("id", n)))
	default:
		_ = json.NewEncoder(w).Encode(t.openAI(fmt.Sprint("id", n)))
	}
}

func (t turn) anthropic(id string) object {
	content, stop := []object{{"type": "text", "text": t.text}}, "end_turn"
	if t.tool != "" {
		var input any = t.input
		if json.Valid([]byte(t.input)) {
			input = json.RawMessage(t.input)
		}
		content, stop = []object{{"type": "tool_use", "id": id, "name": t.tool, "input": input}}, "tool_use"
		if t.text != "" {
			content = append([]object{{"type": "thinking", "thinking": t.text, "signature": "signed"}}, content...)
		}
	}
	if t.cut {
		stop = "max_tokens"
	}
	return object{"id": id, "type": "message", "role": "assistant", "content": content, "stop_reason": stop, "usage": object{"input_tokens": 1000, "output_tokens": 100}}
}

func (t turn) openAI(id string) object {
	message, stop := object{"role": "assistant", "content": t.text}, "stop"
	if t.tool != "" {
		message["tool_calls"], stop = []object{{"id": id, "type": "function", "function": object{"name": t.tool, "arguments": t.input}}}, "tool_calls"
	}
	if t.cut {
		stop = "length"
	}
	return object{"id": id, "object": "chat.completion", "choices": []object{{"message": message, "finish_reason": stop}}, "usage": object{"prompt_tokens": 1000, "completion_tokens": 100}}
}

// A conversation is a request in either format.
type conversation struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Tools     []json.RawMessage
	Messages  []struct {
		Role      string
		Content   json.RawMessage
		Answers   string `json:"tool_call_id"`
		ToolCalls []struct {
			ID       string
			Function struct{ Arguments string }
		} `json:"tool_calls"`
	}
}

func (c conversation) fault() string {
	open := map[string]bool{}
	for _, m := range c.Messages {
		if m.Role == "assistant" && len(open) > 0 {
			break
		}
		delete(open, m.Answers)
		for _, call := range m.ToolCalls {
			if open[call.ID] = true; !json.Valid([]byte(call.Function.Arguments)) {
				return "a call's arguments are not JSON"
			}
		}
		var blocks []struct {
			Type, ID, Text string
			Input          json.RawMessage
			Answers        string `json:"tool_use_id"`
		}
		_ = json.Unmarshal(m.Content, &blocks) // It may be a plain string.
		for _, b := range blocks {
			if delete(open, b.Answers); b.Type == "tool_use" {
				open[b.ID] = true
			}
			if b.Type == "text" && b.Text == "" || b.Type == "tool_use" && b.Input[0] != '{' {
				return "a block is empty, or its input is no object"
			}
		}
	}
	switch {
	case len(open) > 0:
		return "a call has no result"
	case c.Model == "" || c.MaxTokens == 0 || c.Messages[len(c.Messages)-1].Role == "assistant":
		return "the model, the limit or the question is missing"
	}
	return ""
}
