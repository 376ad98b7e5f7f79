package revision

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/source"
)

// maxKept is the size above which only a file's size is kept, since no scan would read it.
const maxKept = source.MaxFileSize

var errAbsent = errors.New("this clone does not hold it")

// blobs reads objects through one git process, each at most once.
type blobs struct {
	mutex   sync.Mutex
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	known   map[string]blob
}

type blob struct {
	data []byte
	size int64
	err  error
}

func startBlobs(process *exec.Cmd) (*blobs, error) {
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobs{process: process, in: in, out: bufio.NewReader(out), known: map[string]blob{}}, process.Start()
}

func (b *blobs) close() {
	// Whatever went wrong has been reported by a read.
	_ = b.in.Close()
	_ = b.process.Wait()
}

// lack records objects that must not be asked for.
func (b *blobs) lack(objects []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, object := range objects {
		b.known[object] = blob{err: errAbsent}
	}
}

func (b *blobs) read(object string) ([]byte, int64, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	found, ok := b.known[object]
	if !ok {
		found = b.ask(object)
		b.known[object] = found
	}
	return found.data, found.size, found.err
}

// ask speaks the protocol of cat-file --batch: a line with the name, the type and the size, then the bytes and a line end.
func (b *blobs) ask(object string) (found blob) {
	_, _ = fmt.Fprintln(b.in, object) // If git has ended, its answer is missing too.
	header, err := b.out.ReadString('\n')
	fields := strings.Fields(header)
	if err != nil || len(fields) != 3 {
		return blob{err: errAbsent}
	}
	if found.size, found.err = strconv.ParseInt(fields[2], 10, 64); found.err != nil {
		return found
	}
	if found.size <= maxKept {
		found.data = make([]byte, found.size)
	}
	_, err = io.ReadFull(b.out, found.data)
	_, found.err = io.CopyN(io.Discard, b.out, found.size-int64(len(found.data))+1)
	found.err = errors.Join(err, found.err)
	return found
}
