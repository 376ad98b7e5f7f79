package query

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

const (
	// The server sets no limit of its own.
	importTimeout = 30 * time.Minute
	queryTimeout  = 2 * time.Minute
	maxReply      = 64 << 20
)

// A Joern sends queries to a Joern server. That runs any Scala that it is sent,
// so it is sent only text that is written here from a checked Query.
type Joern struct {
	address *url.URL
	dir     string
	client  *http.Client
	cache   cache

	mu sync.Mutex // The server has one thread.
	// tried is true once the code has been imported, or has failed to be with importErr.
	tried     bool
	importErr error
}

// NewJoern returns a client that has the server import dir, a path on its own machine, before the first query.
// The address may hold a user name and password.
func NewJoern(address, dir string) (*Joern, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the address of a Joern server is a URL such as http://localhost:8080")
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Joern{address: u, dir: dir, client: &http.Client{CheckRedirect: stay}}, nil
}

// String is the server's address, without its password.
func (j *Joern) String() string { return j.address.Redacted() }

// Run implements Engine.
func (j *Joern) Run(ctx context.Context, q *Query) (*Result, error) {
	return j.cache.answer(q, func() (*Result, error) {
		j.mu.Lock()
		defer j.mu.Unlock()
		if !j.tried {
			j.importErr = j.importCode(ctx)
			j.tried = ctx.Err() == nil
		}
		if j.importErr != nil {
			return nil, j.importErr
		}
		ending := q.ending
		if ending == "l" {
			ending = "toJson"
		}
		echo, err := j.send(ctx, q.spell(true)+"."+ending, queryTimeout)
		if err != nil {
			return nil, err
		}
		result, ok := readEcho(echo, q.ending)
		if !ok {
			return nil, fmt.Errorf("the Joern server at %s did not answer the query; it said: %s", j, excerpt(echo))
		}
		return result, nil
	})
}

// basesFilter spells a filter on a type's bases, which Joern can only list.
func basesFilter(s step, quoted []string) (name string, args []string) {
	name, test := "where", "matches"
	if !s.keep {
		name = "whereNot"
	} else if strings.HasSuffix(s.name, "Exact") {
		test = "equals"
	}
	return name, []string{fmt.Sprintf("_.%s.filter(base => List(%s).exists(base.%s))", basesProperty, strings.Join(quoted, ", "), test)}
}

func (j *Joern) importCode(ctx context.Context) error {
	// A project of the same name is overwritten, so the name is one that only this folder has.
	project := fmt.Sprintf("whocan-%.6x", sha256.Sum256([]byte(j.dir)))
	echo, err := j.send(ctx, "importCode(inputPath = "+quote(j.dir)+", projectName = "+quote(project)+")", importTimeout)
	if err == nil && !strings.Contains(echo, "Cpg[") {
		return fmt.Errorf("the Joern server at %s could not import %s, which must be a path on its machine; it said: %s", j, j.dir, excerpt(echo))
	}
	return err
}

// send returns what the server's REPL echoes, which is also where it reports errors.
func (j *Joern) send(ctx context.Context, scala string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %v", limit))
	defer cancel()
	body, _ := json.Marshal(map[string]string{"query": scala}) // A map of strings always encodes.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.address.JoinPath("query-sync").String(), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := j.client.Do(request)
	if err != nil {
		return "", fmt.Errorf("cannot reach the Joern server at %s: %w", j, cmp.Or(errors.Unwrap(err), err))
	}
	defer response.Body.Close()
	var reply struct {
		Success bool
		Stdout  *string
	}
	switch err := json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply); {
	case response.StatusCode == http.StatusUnauthorized:
		return "", fmt.Errorf("the Joern server at %s refused the credentials; give them as http://USER:PASSWORD@HOST", j)
	case response.StatusCode != http.StatusOK:
		return "", fmt.Errorf("the Joern server at %s answered with status %d", j, response.StatusCode)
	case err != nil:
		return "", fmt.Errorf("the reply from %s is not that of a Joern server: %w", j, err)
	case !reply.Success || reply.Stdout == nil:
		return "", fmt.Errorf("the Joern server at %s did not run the query", j)
	}
	return ansi.Strip(*reply.Stdout), nil
}

var echoed = lazyregexp.New(`(?ms)^(?:val )?res\d+: (?:String|Int|Boolean) =\s*(.*)`)

func readEcho(echo, ending string) (*Result, bool) {
	found := echoed().FindStringSubmatch(echo)
	if found == nil {
		return nil, false
	}
	value := strings.TrimSpace(found[1])
	switch ending {
	case "size":
		count, err := strconv.Atoi(value)
		return &Result{Scalar: count}, err == nil
	case "nonEmpty", "isEmpty":
		truth, err := strconv.ParseBool(value)
		return &Result{Scalar: truth}, err == nil
	}
	if len(value) < 2 || value[0] != '"' {
		return nil, false
	}
	var rows []any
	if text, err := unquote(value); err != nil || json.Unmarshal([]byte(text), &rows) != nil {
		return nil, false
	}
	for i, row := range rows {
		switch row := row.(type) {
		case float64:
			rows[i] = int(row)
		case map[string]any:
			rows[i] = nodeFromJoern(row)
		}
	}
	return &Result{Rows: rows}, true
}

func nodeFromJoern(properties map[string]any) Node {
	text := func(key string) string {
		value, _ := properties[key].(string)
		return strings.TrimPrefix(value, "<empty>")
	}
	line, _ := properties[lineProperty].(float64)
	n := Node{text("_label"), text("name"), cmp.Or(text("fullName"), text("methodFullName"), text("typeFullName")), clip(text("code")), text("filename"), int(line)}
	for _, k := range kinds {
		if strings.Contains(strings.ReplaceAll(text("_label"), "_", ""), strings.ToUpper(string(k))) {
			n.Kind = string(k)
		}
	}
	return n
}

func excerpt(echo string) string {
	return cmp.Or(clip(strings.Join(strings.Fields(echo), " ")), "nothing")
}
