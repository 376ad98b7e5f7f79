package diff

// A Gate says which changes fail a run, spelt as on the command line.
type Gate string

// The gates.
const (
	NoGate      Gate = "none"
	OnWeakening Gate = "weakened"
	OnAnyChange Gate = "any"
)

// GateNames lists the gates.
func GateNames() []string { return []string{string(OnWeakening), string(OnAnyChange), string(NoGate)} }

// Stops reports whether a change fails the gate.
func (g Gate) Stops(c Change) bool {
	return c.Accepted == nil && (g == OnAnyChange || g == OnWeakening && c.Opens())
}

// Stopped counts the changes that fail a gate.
func (d *Diff) Stopped(g Gate) (n int) {
	for _, c := range d.Changes {
		if g.Stops(c) {
			n++
		}
	}
	return n
}
