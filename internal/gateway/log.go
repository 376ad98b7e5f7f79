package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"
)

const logTimeout = 2 * time.Second

var errStuck = errors.New("the log does not take what is written")

// A denialLog writes each record before its request is answered, so that stopping loses none.
type denialLog struct {
	name string

	mu  sync.Mutex
	out io.Writer
	// file is out, if the log has a name.
	file *os.File
	// failing is true if the last write failed, and torn if a part of a line ends the log.
	failing, torn bool
	lost          int
	// stuck is closed when a write that was given up on has ended.
	stuck chan struct{}
}

func openLog(name string, stdout io.Writer) (*denialLog, error) {
	l := &denialLog{name: name, out: stdout}
	return l, l.reopen()
}

// reopen starts the file again, after it has been rotated. If that fails, the old one stays in use.
func (l *denialLog) reopen() error {
	if l.name == "" {
		return nil
	}
	file, err := os.OpenFile(l.name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o640)
	if err != nil {
		return fmt.Errorf("cannot write the log to %s: %w", l.name, errors.Unwrap(err))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		err = l.file.Close()
	}
	l.out, l.file, l.stuck = file, file, nil
	return err
}

// handler writes JSON lines with the time in UTC, and with no level or message.
func (l *denialLog) handler() slog.Handler {
	return slog.NewJSONHandler(l, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.LevelKey, slog.MessageKey:
			return slog.Attr{}
		case slog.TimeKey:
			a.Value = slog.TimeValue(a.Value.Time().UTC())
		}
		return a
	}})
}

// Write takes one record. Its error holds the record, so that it can be kept elsewhere.
func (l *denialLog) Write(record []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := record
	if l.torn {
		line = append([]byte("\n"), record...)
	}
	n, err := l.write(line)
	if n > 0 {
		l.torn = line[n-1] != '\n'
	}
	if l.failing = err != nil; l.failing {
		l.lost++
		return 0, fmt.Errorf("%w: %s", err, bytes.TrimSpace(record))
	}
	return len(record), nil
}

// write gives up on a log that takes nothing, such as a pipe that nobody reads, which would silently hold every denial.
func (l *denialLog) write(line []byte) (int, error) {
	if l.stuck != nil {
		select {
		case <-l.stuck:
			l.stuck = nil
		default:
			return 0, errStuck
		}
	}
	var (
		n   int
		err error
	)
	out, line, done := l.out, bytes.Clone(line), make(chan struct{})
	go func() {
		defer close(done)
		n, err = out.Write(line)
	}()
	select {
	case <-done:
		return n, err
	case <-time.After(logTimeout):
		l.stuck = done
		return 0, errStuck
	}
}

func (l *denialLog) isFailing() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failing
}

// close fails if any record was not written.
func (l *denialLog) close() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		if info, _ := l.file.Stat(); info != nil && info.Mode().IsRegular() {
			err = l.file.Sync()
		}
		err = errors.Join(err, l.file.Close())
	}
	if l.lost > 0 {
		err = errors.Join(err, fmt.Errorf("the log lacks %d of the denials, which went to standard error instead", l.lost))
	}
	return err
}
