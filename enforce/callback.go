package enforce

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

var errPanic = errors.New("panic")

// call runs one of the application's callbacks, and makes an error of a panic or a time-out.
func call[T any](ctx context.Context, timeout time.Duration, callback func(context.Context) (T, error)) (T, error) {
	if timeout < 0 {
		return recovering(ctx, callback)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var (
		value, zero T
		err         = errPanic // This stands if the callback ends its goroutine.
		done        = make(chan struct{})
	)
	go func() {
		defer close(done)
		value, err = recovering(ctx, callback)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	// An answer given after the context ended may be a guess, so it does not count.
	if ctx.Err() != nil {
		return zero, ctx.Err()
	}
	return value, err
}

func recovering[T any](ctx context.Context, callback func(context.Context) (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %q\n%s", errPanic, fmt.Sprint(cause), debug.Stack())
		}
	}()
	return callback(ctx)
}

// fail notes that a callback gave no answer. Its words may be personal, so they stay out of the record.
func (c *check) fail(callback string, err error) {
	c.failed = true
	switch {
	case c.request.Context().Err() != nil:
		c.detail = "request cancelled"
		return
	case errors.Is(err, errPanic):
		c.detail = callback + " panicked"
	case errors.Is(err, context.DeadlineExceeded):
		c.detail = callback + " timed out"
	default:
		c.detail = callback + " failed"
	}
	c.options.OnError(fmt.Errorf("%s: %w", c.detail, err))
}
