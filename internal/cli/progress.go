package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/whocan-dev/whocan/internal/report"
)

const (
	// A scan that ends within progressDelay shows no progress at all.
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	progressBarWidth = 20
	// logInterval is the time between lines of progress where there is no terminal.
	logInterval = 10 * time.Second
	eraseLine   = "\r" + ansi.EraseEntireLine
)

// progress keeps one line of a terminal up to date. It is safe for concurrent use.
type progress struct {
	out   io.Writer
	width int
	now   func() time.Time

	mu           sync.Mutex
	next         time.Time
	drawn, ended bool
}

func newProgress(out io.Writer, width int, now func() time.Time) *progress {
	return &progress{out: out, width: width, now: now, next: now().Add(progressDelay)}
}

func (p *progress) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	if p.ended || now.Before(p.next) {
		return
	}
	p.next, p.drawn = now.Add(progressInterval), true
	line := report.Clean(stage)
	if total > 0 {
		filled := min(max(done, 0), total) * progressBarWidth / total
		line = fmt.Sprintf("[%-*s] %s %d/%d", progressBarWidth, strings.Repeat("=", filled), line, done, total)
	}
	// A line that wrapped could not be erased.
	fmt.Fprint(p.out, eraseLine, ansi.Truncate(line, p.width-1, ""))
}

// clear erases the line for good.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended = true; p.drawn {
		fmt.Fprint(p.out, eraseLine)
	}
}

// progressBar returns a nil update if stderr is no terminal.
func (a *App) progressBar() (update func(stage string, done, total int), finish func()) {
	if width, ok := a.Terminal(a.Stderr); ok && a.Getenv("TERM") != "dumb" {
		bar := newProgress(a.Stderr, cmp.Or(width, defaultWidth), a.Now)
		return bar.update, bar.clear
	}
	return nil, func() {}
}

// longProgress reports on work that may take minutes: as a bar on a terminal, and elsewhere as a line now and then.
func (a *App) longProgress() (update func(stage string, done, total int), finish func()) {
	if update, finish = a.progressBar(); update != nil {
		return update, finish
	}
	var mu sync.Mutex
	next := a.Now().Add(logInterval)
	return func(stage string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if now := a.Now(); total > 0 && !now.Before(next) {
			next = now.Add(logInterval)
			a.warn("%s: %d/%d", stage, done, total)
		}
	}, func() {}
}
