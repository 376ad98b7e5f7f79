package ai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	// cacheVersion changes when the form of a kept reply does.
	cacheVersion = 1
	// bytesPerToken is low for code and for English, so that an estimate is seldom too small.
	bytesPerToken = 3
	// maxAnswer and minAnswer bound the tokens that a reply is given room for.
	maxAnswer = 4096
	minAnswer = 256
	// maxWords bounds, in characters, each text of a model's that a report repeats.
	maxWords = 300
)

// A Usage counts the tokens of a scan.
type Usage struct {
	Input, Output int
	// Requests counts the replies, and Cached those of them that the cache gave.
	Requests, Cached int
	// CachedTokens is the part of Input and Output that was not paid for again.
	CachedTokens int
}

// A session sends requests within one budget.
type session struct {
	Options
	usage Usage
	// down is why the server is not asked again.
	down error
	// cacheFailed is true once the user has been told so.
	cacheFailed bool
}

// An exchange is a reply with the name that the cache would keep it under.
type exchange struct {
	*reply
	file   string
	cached bool
}

// ask gets a reply, and leaves at least reserve tokens of the budget. A reply from the cache
// counts as it did at first, so that the same code gives the same conversation.
func (s *session) ask(ctx context.Context, r request, reserve int) (*exchange, error) {
	content, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	estimate := len(content) / bytesPerToken
	if r.MaxTokens = min(maxAnswer, s.Budget-reserve-s.usage.Input-s.usage.Output-estimate); r.MaxTokens < minAnswer {
		return nil, fmt.Errorf("another turn would pass the budget of %d tokens", s.Budget)
	}
	x := &exchange{}
	if s.Cache != "" {
		name := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", s.Server.Provider, s.Server.Address(), s.Server.Model, content))
		x.file = filepath.Join(s.Cache, fmt.Sprintf("%x.json", name))
		x.reply = recall(x.file)
	}
	if x.cached = x.reply != nil; !x.cached {
		if x.reply, err = s.send(ctx, r); err != nil {
			return nil, err
		}
		x.tidy(estimate, len(r.Messages))
	} else {
		s.usage.Cached++
		s.usage.CachedTokens += x.InputTokens + x.OutputTokens
	}
	s.usage.Requests++
	s.usage.Input += x.InputTokens
	s.usage.Output += x.OutputTokens
	return x, nil
}

func (s *session) send(ctx context.Context, r request) (*reply, error) {
	if s.down != nil {
		return nil, s.down
	}
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	answer, err := s.Server.provider.send(limited, s.Server, r)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the server gave no answer within %v", s.Timeout)
	}
	// A server that refuses one request, as too long for instance, may still take another.
	if refusal, ok := errors.AsType[*statusError](err); !ok || !refusal.ofRequest() {
		s.down = err
	}
	return answer, err
}

// tidy fills in what some servers leave out.
func (r *reply) tidy(estimate, turn int) {
	const most = 1 << 30
	length := len(r.Text)
	for i := range r.Calls {
		r.Calls[i].ID = cmp.Or(r.Calls[i].ID, fmt.Sprintf("call_%d_%d", turn, i))
		length += len(r.Calls[i].Input)
	}
	r.Text = strings.TrimSpace(r.Text)
	r.InputTokens = cmp.Or(min(max(r.InputTokens, 0), most), estimate)
	r.OutputTokens = cmp.Or(min(max(r.OutputTokens, 0), most), length/bytesPerToken)
}

// object is the call's input as it is sent back. Servers refuse a conversation in which that is no JSON object.
func (c toolCall) object() string {
	var fields map[string]any
	if json.Unmarshal([]byte(c.Input), &fields) != nil || fields == nil {
		return "{}"
	}
	return c.Input
}

type keptReply struct {
	Version int    `json:"version"`
	Reply   *reply `json:"reply"`
}

// recall returns nil for a file that is absent, damaged or of another version.
func recall(file string) *reply {
	var kept keptReply
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &kept) != nil || kept.Version != cacheVersion {
		return nil
	}
	return kept.Reply
}

// keep caches a reply that was of use. One that was not is asked for again in the next scan.
func (s *session) keep(x *exchange) {
	if x.cached || x.file == "" {
		return
	}
	data, err := json.Marshal(keptReply{cacheVersion, x.reply})
	if err = cmp.Or(err, os.MkdirAll(s.Cache, 0o700)); err == nil {
		// A reader that meets half a file takes it for none.
		err = os.WriteFile(x.file, data, 0o600)
	}
	if err != nil && !s.cacheFailed {
		s.cacheFailed = true
		s.Say("warning: answers cannot be cached: %v", err)
	}
}

// shorten puts a text on one line of at most so many characters.
func shorten(text string, longest int) string {
	text = strings.Join(strings.Fields(text), " ")
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "..."
	}
	return text
}
