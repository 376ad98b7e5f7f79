package ai

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

func sendOpenAI(ctx context.Context, s *Server, r request) (*reply, error) {
	options := []option.RequestOption{option.WithBaseURL(s.address.String()), option.WithHTTPClient(s.client), option.WithMaxRetries(retries)}
	for name, with := range map[string]func(string) option.RequestOption{"API_KEY": option.WithAPIKey, "ORG_ID": option.WithOrganization, "PROJECT_ID": option.WithProject} {
		if value := s.variable(name); value != "" {
			options = append(options, with(value))
		}
	}
	service := openai.NewChatCompletionService(options...)
	answer, err := service.New(ctx, openAIParams(s, r))
	if refusal, ok := errors.AsType[*openai.Error](err); ok {
		return nil, s.refused(refusal.StatusCode, refusal.Message)
	} else if err != nil {
		return nil, unreachable(err)
	} else if answer == nil || len(answer.Choices) == 0 {
		return nil, errors.New("the server's reply holds no message")
	}
	choice := answer.Choices[0]
	out := &reply{
		Text: choice.Message.Content, Cut: choice.FinishReason == "length",
		InputTokens: int(answer.Usage.PromptTokens), OutputTokens: int(answer.Usage.CompletionTokens),
	}
	for _, call := range choice.Message.ToolCalls {
		out.Calls = append(out.Calls, toolCall{call.ID, call.Function.Name, call.Function.Arguments})
	}
	return out, nil
}

func openAIParams(s *Server, r request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: s.Model, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(r.System)}}
	// OpenAI's newer models refuse the older name of this limit, and some other servers know only that.
	if s.atHome() {
		params.MaxCompletionTokens = openai.Int(int64(r.MaxTokens))
	} else {
		params.MaxTokens = openai.Int(int64(r.MaxTokens))
	}
	for _, tool := range r.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema(),
		}))
	}
	if r.MustAnswer {
		params.ToolChoice.OfAuto = openai.String("none")
	}
	for _, m := range r.Messages {
		for _, result := range m.Results {
			params.Messages = append(params.Messages, openai.ToolMessage(result.Text, result.ID))
		}
		if m.Text != "" {
			params.Messages = append(params.Messages, openai.UserMessage(m.Text))
		}
		if m.Reply == nil {
			continue
		}
		said := openai.AssistantMessage(m.Reply.Text)
		for _, call := range m.Reply.Calls {
			said.OfAssistant.ToolCalls = append(said.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
				OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
					ID: call.ID, Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.object()},
				},
			})
		}
		params.Messages = append(params.Messages, said)
	}
	return params
}
