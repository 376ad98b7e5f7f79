package ai

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	maxTurns = 10
	// confident is the confidence at which an investigation ends.
	confident = 0.9
	// maxCalls bounds the tool calls that are run in one turn, and maxUnusable the useless replies that are borne in a row.
	maxCalls    = 8
	maxUnusable = 3
)

// investigate holds one conversation. It fails only if the scan itself cannot go on.
func (c *Consultant) investigate(ctx context.Context, v *matrix.Investigation) error {
	r := request{System: investigatorPrompt, Tools: inspect.Tools(), Messages: []message{{Text: c.opening(ctx, v.Kind)}}}
	v.Ending = fmt.Sprintf("the model was not confident after %d turns", maxTurns)
	for unusable := 0; v.Turns < maxTurns; {
		if r.MustAnswer = v.Turns == maxTurns-1; r.MustAnswer {
			last := &r.Messages[len(r.Messages)-1]
			last.Text = strings.TrimSpace(last.Text + "\n" + lastTurnPrompt)
		}
		x, err := c.ask(ctx, r, min(recommendationReserve, c.Budget/4))
		if err != nil {
			v.Ending = err.Error()
			return ctx.Err()
		}
		v.Turns++
		said := x.reply
		var next message
		var did string
		found, fault := readFindings(x.reply)
		switch {
		case len(x.Calls) > 0 && !x.Cut:
			next.Results, did = c.runTools(ctx, x.Calls)
			fault = nil
		case fault != nil:
			// Half a call cannot be answered, so only the words are kept.
			said = &reply{Text: cmp.Or(shorten(x.Text, maxWords), "(nothing)")}
			next.Text, did = "That could not be used: "+fault.Error()+". "+retryPrompt, fault.Error()
		default:
			if next.Text, err = c.weigh(ctx, v, found.Hypotheses); err != nil {
				return err
			}
			v.Confidence = found.confidence()
			did = fmt.Sprintf("hypotheses tested: %d, confidence %.2f", len(found.Hypotheses), v.Confidence)
		}
		c.Say("%s turn %d of %d: %s; %d of %d tokens used", v.Kind, v.Turns, maxTurns, did, c.usage.Input+c.usage.Output, c.Budget)
		if unusable++; fault == nil {
			unusable = 0
			c.keep(x)
		}
		switch {
		case v.Confidence >= confident:
			v.Finished, v.Ending = true, fmt.Sprintf("the model's confidence was %.2f", v.Confidence)
			return nil
		case unusable == maxUnusable:
			v.Ending = fmt.Sprintf("%d replies in a row were of no use, the last because %v", maxUnusable, fault)
			return nil
		}
		r.Messages = append(r.Messages, message{Reply: said}, next)
	}
	return ctx.Err()
}

// runTools answers every call, as both wire formats demand, and says in a few words what was called.
func (c *Consultant) runTools(ctx context.Context, calls []toolCall) (results []toolResult, summary string) {
	const longest = 60
	var names []string
	for i, call := range calls {
		text, err := "", fmt.Errorf("only %d calls are run in one turn", maxCalls)
		if i < maxCalls {
			text, err = c.box.Call(ctx, call.Name, []byte(call.Input))
			names = append(names, shorten(call.Name+" "+call.Input, longest))
		}
		if err != nil {
			text = "Error: " + err.Error()
		}
		results = append(results, toolResult{call.ID, text, err != nil})
	}
	return results, strings.Join(names, ", ")
}
