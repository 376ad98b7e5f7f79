package inspect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/source"
)

var (
	secretName = lazyregexp.New(`(?i)^\.?env($|[._-].*)|\.env(\.|$)|^id_(rsa|dsa|ecdsa|ed25519)|^(credentials?|secrets?|htpasswd|kubeconfig|authorized_keys|secret[_-]?key)$|` +
		`\.(pem|key|p8|p12|pfx|jks|jceks|keystore|keytab|ppk|der|asc|gpg|pgp|jwks?|kdbx|secrets?|tfstate|tfvars)(\.|$)`)
	// secretData matches what holds secrets if it is data, and may well hold guards if it is code.
	secretData = lazyregexp.New(`(?i)secret|credential|private[_.-]?key|service[_.-]?account|(^|[/_.-])(keys?|jwks?)([/_.-]|$)`)
	privateKey = lazyregexp.New(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END |$)`)
	keyText    = lazyregexp.New(`[A-Za-z0-9+/=]{12,}`)
	// secretSetting and secretElement match up to the value of a setting that is a password or a key.
	// A bracket opens a group of settings, unless it names the encoding of the password that follows.
	secretSetting = lazyregexp.New(`(?i)((?:password|passwd|pwd|secret|token|key|credentials?)["']?[ \t]*[:=][ \t]*)(?:"[^"\n]*"|(?:[^\s{\[]|\{\w+\})[^\n]*)`)
	secretElement = lazyregexp.New(`(?i)(<[\w.:-]*(?:password|passwd|secret|token|key)>|(?:password|passwd|secret|token|key)"\s+value=")[^<"\n]+`)
	// secretConstant is narrower, since code also keeps the names of headers in such constants.
	secretConstant = lazyregexp.New(`(?i)((?:password|secret|(?:secret|private|signing|api)_?key)["']?[ \t]*(?:=>|:?[:=])[ \t]*)(?:"[^"\\\n]{8,}"|'[^'\\\n]{8,}')`)
	urlPassword    = lazyregexp.New(`(://[^\s:/@"']*:)[^\s/@"']+@`)
)

const redacted = "[redacted]"

var secretWords = []string{"pass", "pwd", "secret", "token", "key", "credential"}

// secret reports whether a file is one that no tool may read.
func secret(name string) bool {
	base := path.Base(name)
	if isSource(name) {
		return strings.HasPrefix(base, ".")
	}
	return strings.HasPrefix(base, ".") || secretName().MatchString(base) || secretData().MatchString(name)
}

// A screened file system has no links and no secret files, and nothing in it can lead outside its folder.
type screened struct {
	fs.FS
	root *os.Root
}

// ReadDir implements fs.ReadDirFS.
func (s screened) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !e.IsDir() && (!e.Type().IsRegular() || secret(path.Join(dir, e.Name())))
	}), err
}

// ReadFile implements fs.ReadFileFS. It takes keys and passwords out of the text.
func (s screened) ReadFile(name string) ([]byte, error) {
	// A link may have been made since the folder was listed.
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := s.root.Lstat(filepath.FromSlash(part)); err != nil {
			return nil, err
		} else if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, errors.New("it is not a regular file")
		}
	}
	data, err := fs.ReadFile(s.FS, name)
	if err == nil {
		data, err = source.Decode(data)
	}
	lines, code := strings.SplitAfter(redactKeys(string(data)), "\n"), isSource(name)
	for i, line := range lines {
		// Few lines have these words, and the expressions are slow.
		lower := strings.ToLower(line)
		switch {
		case !slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(lower, word) }):
		case code:
			lines[i] = redactConstants(line)
		default:
			lines[i] = secretElement().ReplaceAllString(secretSetting().ReplaceAllString(line, `$1"`+redacted+`"`), "$1"+redacted)
		}
	}
	return []byte(strings.Join(lines, "")), err
}

func redactConstants(code string) string {
	return secretConstant().ReplaceAllString(code, `$1"`+redacted+`"`)
}

func redactKeys(text string) string {
	if strings.Contains(text, "PRIVATE KEY") {
		text = privateKey().ReplaceAllStringFunc(text, func(block string) string { return keyText().ReplaceAllString(block, "redacted") })
	}
	if strings.Contains(text, "@") && strings.Contains(text, "://") {
		text = urlPassword().ReplaceAllString(text, "${1}redacted@")
	}
	return text
}

// locate turns a path as a model writes it into one of the tree's, or says why it is not.
func (b *Box) locate(given string) (string, error) {
	name := strings.ReplaceAll(strings.TrimSpace(given), `\`, "/")
	if inside, ok := strings.CutPrefix(name, filepath.ToSlash(b.root.Name())+"/"); ok {
		name = inside
	}
	switch name = path.Clean(name); {
	case !fs.ValidPath(name):
		return "", fmt.Errorf("%q is outside the scanned folder; give a path relative to it", given)
	case name == "." || b.tree.Has(name) || len(b.tree.Under(name)) > 0:
		return name, nil
	case secret(name):
		return "", fmt.Errorf("%q may hold keys or passwords, so it is not read", given)
	}
	message := fmt.Sprintf("%q is not among the scanned files, which leave out links and hidden, vendored, built and test code", given)
	if i := slices.IndexFunc(b.tree.Files, func(file string) bool { return path.Base(file) == path.Base(name) }); i >= 0 {
		message += "; did you mean " + b.tree.Files[i] + "?"
	}
	return "", errors.New(message)
}

// Lines returns a file as the tools show it.
func (b *Box) Lines(name string) ([]string, error) {
	if !b.tree.Has(name) {
		return nil, fs.ErrNotExist
	}
	text, err := b.tree.Read(name)
	if err == nil && b.options.HideComments {
		text, err = withoutComments(name, text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), nil
}
