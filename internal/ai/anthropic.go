package ai

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

const defaultAnthropicModel = anthropic.ModelClaudeSonnet5_5

func sendAnthropic(ctx context.Context, s *Server, r request) (*reply, error) {
	options := []option.RequestOption{option.WithBaseURL(s.address.String()), option.WithHTTPClient(s.client), option.WithMaxRetries(retries)}
	if key := s.variable("API_KEY"); key != "" {
		options = append(options, option.WithAPIKey(key))
	} else if token := s.variable("AUTH_TOKEN"); token != "" {
		options = append(options, option.WithAuthToken(token))
	}
	params, err := anthropicParams(s.Model, r)
	if err != nil {
		return nil, err
	}
	service := anthropic.NewMessageService(options...)
	answer, err := service.New(ctx, params)
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		return nil, s.refused(refusal.StatusCode, refusal.Message)
	} else if err != nil {
		return nil, unreachable(err)
	} else if answer == nil || !answer.JSON.Content.Valid() {
		return nil, errors.New("the server's reply holds no message")
	}
	out := &reply{
		Cut:          answer.StopReason == anthropic.StopReasonMaxTokens,
		InputTokens:  int(answer.Usage.InputTokens + answer.Usage.CacheCreationInputTokens + answer.Usage.CacheReadInputTokens),
		OutputTokens: int(answer.Usage.OutputTokens),
	}
	for _, block := range answer.Content {
		switch block.Type {
		case "text":
			out.Text += block.Text
		case "tool_use":
			out.Calls = append(out.Calls, toolCall{block.ID, block.Name, string(block.Input)})
		case "thinking", "redacted_thinking":
			out.Raw = json.RawMessage(answer.RawJSON())
		}
	}
	return out, nil
}

func anthropicParams(model string, r request) (anthropic.MessageNewParams, error) {
	params := anthropic.MessageNewParams{Model: model, MaxTokens: int64(r.MaxTokens), System: []anthropic.TextBlockParam{{Text: r.System}}}
	for _, tool := range r.Tools {
		schema := tool.Schema()
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: schema["properties"], Required: schema["required"].([]string)},
		}})
	}
	if r.MustAnswer {
		params.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{}
	}
	for _, m := range r.Messages {
		var blocks []anthropic.ContentBlockParamUnion
		switch {
		case m.Reply == nil:
			for _, result := range m.Results {
				blocks = append(blocks, anthropic.NewToolResultBlock(result.ID, result.Text, result.Failed))
			}
			if m.Text != "" {
				blocks = append(blocks, anthropic.NewTextBlock(m.Text))
			}
			params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
		case m.Reply.Raw != nil:
			var whole anthropic.Message
			if err := json.Unmarshal(m.Reply.Raw, &whole); err != nil {
				return params, unreachable(err)
			}
			params.Messages = append(params.Messages, whole.ToParam())
		default:
			if m.Reply.Text != "" {
				blocks = append(blocks, anthropic.NewTextBlock(m.Reply.Text))
			}
			for _, call := range m.Reply.Calls {
				blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, json.RawMessage(call.object()), call.Name))
			}
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(blocks...))
		}
	}
	return params, nil
}
