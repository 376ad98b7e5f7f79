package token

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const maxAnswer = 1 << 20

// A Service is a URL that is asked about keys, callers or owners.
type Service struct {
	url    *url.URL
	client *http.Client
}

// NewService returns a Service that follows no redirect, and waits no longer than timeout.
func NewService(u *url.URL, transport http.RoundTripper, timeout time.Duration) *Service {
	return &Service{u, &http.Client{
		Transport: transport, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// String is the URL without the parts that may be secret.
func (s *Service) String() string { return s.url.Scheme + "://" + s.url.Host + s.url.EscapedPath() }

// Ask makes one exchange. It takes over the header.
func (s *Service) Ask(ctx context.Context, method string, header http.Header, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url.String(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = header
	header.Set("Accept", "application/json, */*;q=0.1")
	response, err := s.client.Do(request)
	if cause, ok := errors.AsType[*url.Error](err); ok {
		return 0, nil, cause.Err
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer+1)); len(answer) > maxAnswer {
		err = fmt.Errorf("its answer is larger than %d MB", maxAnswer>>20)
	}
	return response.StatusCode, bytes.TrimPrefix(answer, []byte("\uFEFF")), err
}
