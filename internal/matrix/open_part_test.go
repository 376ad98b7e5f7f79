package matrix

import "testing"

func TestAnOpenPartIsReadAsItWasWritten(t *testing.T) {
	for _, want := range []string{"/files/public/{*}", "/files/for all/{id}"} {
		if got, ok := (Step{Note: OpenPartNote(want)}).OpenPart(); !ok || got != want {
			t.Errorf("%s is read as %q, %v", want, got, ok)
		}
	}
	if got, ok := (Step{Note: "/files/** needs a signed-in user"}).OpenPart(); ok {
		t.Errorf("another note is read as the part %q", got)
	}
}
