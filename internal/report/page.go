package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Below minWidth there is no room for a layout; above proseWidth a paragraph is hard to read.
const (
	minWidth   = 30
	proseWidth = 100
)

// A tone says what a piece of text is, and so how it looks in colour.
type tone uint8

const (
	plain tone = iota
	strong
	faint
	good
	doubtful
	bad
)

// The terminal's own sixteen colours suit both light and dark backgrounds.
var styles = [...]lipgloss.Style{
	strong:   lipgloss.NewStyle().Bold(true),
	faint:    lipgloss.NewStyle().Faint(true),
	good:     lipgloss.NewStyle().Foreground(lipgloss.Green),
	doubtful: lipgloss.NewStyle().Foreground(lipgloss.Yellow),
	bad:      lipgloss.NewStyle().Foreground(lipgloss.Red),
}

// A cell is text in one tone.
type cell struct {
	tone tone
	text string
}

// A page lays text out within a width. All text reaches the terminal through it,
// and it cleans all that it is given.
type page struct {
	out   *bufio.Writer
	width int
	color bool
	// redact may be nil.
	redact func(string) string
}

func newPage(w io.Writer, d Display) *page {
	return &page{bufio.NewWriter(w), max(d.Width, minWidth), d.Color, d.Redact}
}

// finish returns the first error of any write.
func (p *page) finish() error { return p.out.Flush() }

func (p *page) line(text string) { _, _ = p.out.WriteString(strings.TrimRight(text, " ") + "\n") }

func (p *page) paint(t tone, text string) string {
	if !p.color || t == plain || text == "" {
		return text
	}
	return styles[t].Render(text)
}

// heading starts a section after a blank line.
func (p *page) heading(indent int, t tone, text string) {
	p.line("")
	p.text(indent, t, text)
}

// text writes wrapped text that may use the whole width.
func (p *page) text(indent int, t tone, text string) { p.row(indent, nil, cell{t, text}) }

// prose writes a wrapped paragraph.
func (p *page) prose(indent int, t tone, text string) {
	p.row(indent, []int{min(p.width, proseWidth) - indent}, cell{t, text})
}

// row writes cells side by side, two spaces apart, each wrapped within its width.
// A last cell that has no width takes what is left of the line.
func (p *page) row(indent int, widths []int, cells ...cell) {
	columns, starts := make([][]string, len(cells)), make([]int, len(cells))
	start, height := indent, 0
	for i, c := range cells {
		room := p.width - start
		if i < len(widths) {
			room = widths[i]
		}
		if p.redact != nil {
			c.text = p.redact(c.text)
		}
		columns[i], starts[i] = wrap(Clean(c.text), room), start
		start, height = start+room+2, max(height, len(columns[i]))
	}
	for y := range height {
		var b strings.Builder
		used := 0
		for i, column := range columns {
			if y < len(column) {
				b.WriteString(strings.Repeat(" ", max(starts[i]-used, 0)) + p.paint(cells[i].tone, column[y]))
				used = starts[i] + ansi.StringWidth(column[y])
			}
		}
		p.line(b.String())
	}
}

// labelled writes a label with its text beside it or, if the window is narrow, under it.
func (p *page) labelled(indent, labelWidth int, label string, value cell) {
	room := min(p.width, proseWidth) - indent - labelWidth - 2
	if room < minWidth {
		p.text(indent, faint, label)
		p.prose(indent+2, value.tone, value.text)
		return
	}
	p.row(indent, []int{labelWidth, room}, cell{faint, label}, value)
}

// pair writes main with an aside after it or, if both do not fit, under it.
func (p *page) pair(indent int, main, aside cell) {
	p.pairs(indent, [][2]cell{{main, aside}})
}

// pairs writes a list of pairs with the asides in a column or, if some would not
// fit there, each under its main text.
func (p *page) pairs(indent int, list [][2]cell) {
	left, right := 0, 0
	for _, pair := range list {
		left, right = max(left, width(pair[0].text)), max(right, width(pair[1].text))
	}
	for _, pair := range list {
		if indent+left+2+right <= p.width {
			p.row(indent, []int{left}, pair[0], pair[1])
		} else {
			p.text(indent, pair[0].tone, pair[0].text)
			p.text(indent+2, pair[1].tone, pair[1].text)
		}
	}
}

// more counts the items that a capped list left out, and says where they are.
func (p *page) more(indent, rest int, where string) {
	if rest > 0 {
		p.text(indent, faint, fmt.Sprintf("and %d more%s", rest, where))
	}
}

// width is the number of terminal cells that text takes once it is cleaned.
func width(text string) int { return ansi.StringWidth(Clean(text)) }

// wrap breaks text at spaces. It splits a word only if no line could hold it, and
// then after a slash if it can, so that a route stays whole and can be searched for.
// The library's wrapping also breaks at every hyphen, which would split routes.
func wrap(text string, limit int) []string {
	limit = max(limit, 2)
	if text != "" && ansi.StringWidth(text) <= limit {
		return []string{text}
	}
	var lines []string
	used := limit
	add := func(gap, piece string) {
		if w := ansi.StringWidth(piece); used+len(gap)+w <= limit && len(lines) > 0 {
			lines[len(lines)-1] += gap + piece
			used += len(gap) + w
		} else {
			lines, used = append(lines, piece), w
		}
	}
	for word := range strings.FieldsSeq(text) {
		if ansi.StringWidth(word) <= limit {
			add(" ", word)
			continue
		}
		gap := " "
		for segment := range strings.SplitAfterSeq(word, "/") {
			for piece := range strings.SplitSeq(ansi.Hardwrap(segment, limit, true), "\n") {
				add(gap, piece)
				gap = ""
			}
		}
	}
	return lines
}
