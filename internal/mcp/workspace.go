package mcp

import (
	"context"
	"maps"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/source"
)

// A Folder is the application that is served.
type Folder struct {
	Dir string
	// Analyse scans it as it is now.
	Analyse func(context.Context) (assess.Corrected, error)
	// Inputs lists the files beyond the application's own that a scan depends on.
	Inputs func() []string
}

// A workspace keeps what is known of a Folder for as long as its files stay the same.
type workspace struct {
	Folder
	stamps source.Stamps
	box    *inspect.Box
	result *assess.Corrected
}

// refresh forgets everything if a file has changed, since an assistant asks again after each edit.
func (w *workspace) refresh() error {
	_, stamps, err := source.Stamp(w.Dir, w.Inputs())
	if err != nil || w.box != nil && maps.Equal(stamps, w.stamps) {
		return err
	}
	w.close()
	w.stamps = stamps
	w.box, err = inspect.Open(w.Dir, inspect.Options{Scan: func(ctx context.Context) (*matrix.Result, error) {
		result, err := w.analysed(ctx)
		return result.Result, err
	}})
	return err
}

func (w *workspace) analysed(ctx context.Context) (assess.Corrected, error) {
	if w.result == nil {
		result, err := w.Analyse(ctx)
		if err != nil {
			return result, err
		}
		w.result = &result
	}
	return *w.result, nil
}

func (w *workspace) close() {
	if w.box != nil {
		_ = w.box.Close() // It was only read.
	}
	w.box, w.result = nil, nil
}
