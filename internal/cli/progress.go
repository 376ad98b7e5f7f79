package cli

import (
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
	eraseLine        = "\r" + ansi.EraseEntireLine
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
