package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/whocan-dev/whocan/internal/document"
)

// ReadText reads a file of the scanned folder as UTF-8 text with plain line ends.
// It refuses a name or a link that leads outside the folder.
func ReadText(dir, name string) (string, error) {
	path, err := inside(dir, filepath.FromSlash(name))
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("is not a regular file")
	case info.Size() > maxSize:
		return "", fmt.Errorf("is larger than %d MB", maxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return document.Text(data), nil
}
