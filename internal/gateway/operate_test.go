package gateway_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/whocan-dev/whocan/internal/gateway"
	"github.com/whocan-dev/whocan/policy"
)

// status is 0 if there is no answer.
func status(client *http.Client, method, url, authorization string) int {
	request := must(http.NewRequest(method, url, nil))
	request.Header.Set("Authorization", authorization)
	response, err := client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

// Each policy refuses /never for a reason of its own, and admits /always by a role that the other does not.
// A request that met parts of both, or a bad file, would be decided or logged wrongly.
func TestReloadUnderLoad(t *testing.T) {
	versions := []string{
		"roles: {a: {allowed_endpoints: [GET /always, GET /never, GET /first]}}\ndeny: [GET /never]\n",
		"roles: {b: {allowed_endpoints: [GET /always]}, c: {allowed_endpoints: [GET /never, GET /first]}}\n",
	}
	reasons := map[any]any{}
	for i, reason := range []string{"EXPLICIT_DENY", "INSUFFICIENT_ROLE"} {
		reasons[must(policy.Parse("", []byte(versions[i]))).Digest()] = reason
	}
	r := newRig(t, versions[0], func(http.ResponseWriter, *http.Request) {}, func(o *gateway.Options) { o.Watch = time.Millisecond })
	client, bearer := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}, sign(jwt.MapClaims{"sub": "u_1", "roles": []string{"a", "b"}})
	defer client.CloseIdleConnections()
	var denied, rounds atomic.Int64
	get := func(path string, want int) {
		got := status(client, "GET", "http://"+r.address+path, bearer)
		if got != want {
			t.Errorf("%s got %d, want %d", path, got, want)
		}
		if got == 403 {
			denied.Add(1)
		}
	}
	var load sync.WaitGroup
	var done atomic.Bool
	for range 8 {
		load.Go(func() {
			for ; !done.Load(); rounds.Add(1) {
				get("/always", 200)
				get("/never", 403)
			}
		})
	}
	for i := range 100 {
		for _, text := range []string{versions[i%2], "public: [GET /*]\nunknown: key\n"} {
			r.writePolicy(text)
			r.Reload(t.Context())
			get("/first", []int{200, 403}[i%2])
		}
		eventually(t, "the load has moved on", func() bool { return rounds.Load() > int64(i*10) })
	}
	done.Store(true)
	load.Wait()
	records := r.records()
	for _, record := range records {
		if reasons[record["policy"]] != record["reason"] {
			t.Fatalf("no policy gives %v", record)
		}
	}
	if t.Log(2*rounds.Load(), "requests"); len(records) != int(denied.Load()) {
		t.Errorf("%d denials have %d records", denied.Load(), len(records))
	}
}

func TestAChangedFileIsNoticedAndABadOneIsKeptOut(t *testing.T) {
	r := newRig(t, "public: [GET /old]\n", echo, func(o *gateway.Options) { o.Watch = time.Millisecond })
	for text, fault := range map[string]string{"pubic: [GET /*]\n": `did you mean "public"`, "": "empty"} {
		r.writePolicy(text)
		eventually(t, "it has said "+fault, func() bool { return r.hasSaid(fault) })
		r.want(200, "", "GET /old")
		r.wantAdmin("/healthz", "degraded", "an older policy")
	}
	r.writePolicy("public: [GET /new]\n")
	eventually(t, "it has reloaded", func() bool { return r.hasSaid("reloaded") })
	r.want(401, "NO_RULE", "GET /old")
	r.want(200, "", "GET /new")
	r.wantAdmin("/healthz", `"status":"ok"`)
}

func TestARotatedLogIsStartedAgain(t *testing.T) {
	r := newRig(t, rules, echo, nil)
	r.want(401, "UNAUTHENTICATED", "GET /me")
	if err := os.Rename(r.options.LogFile, r.options.LogFile+".1"); err != nil {
		t.Fatal(err)
	}
	r.Reload(t.Context())
	r.want(401, "NO_RULE", "GET /nothing")
}

func TestStoppingLosesNoRequestAndNoRecord(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	slow := func(w http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		if <-release; r.Method == http.MethodPost {
			w.WriteHeader(http.StatusForbidden)
		}
	}
	r := newRig(t, rules, slow, func(o *gateway.Options) { o.OwnerURL = o.Upstream })
	client, bearer := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, sign(jwt.MapClaims{"sub": "u_1", "roles": "employee"})
	var callers sync.WaitGroup
	const each = 10
	for path, want := range map[string]int{"/me": 200, "/reports/17": 403} {
		for range each {
			callers.Go(func() {
				if got := status(client, "GET", "http://"+r.address+path, bearer); got != want {
					t.Errorf("%s got %d", path, got)
				}
			})
			<-arrived
		}
	}
	callers.Go(func() {
		if err := r.stop(); err != nil || len(r.records()) != each {
			t.Errorf("it stopped with %d records: %v", len(r.records()), err)
		}
	})
	eventually(t, "it has stopped listening", func() bool {
		conn, err := net.Dial("tcp", r.address)
		return err != nil || conn.Close() != nil
	})
	close(release)
	callers.Wait()
}

func TestARequestThatIsCutOffIsStillLogged(t *testing.T) {
	arrived := make(chan struct{})
	r := newRig(t, rules, func(w http.ResponseWriter, r *http.Request) { close(arrived); hang(w, r) }, func(o *gateway.Options) {
		o.OwnerURL, o.Timeouts.Stop = o.Upstream, time.Millisecond
	})
	fmt.Fprint(dial(t, r.address), "GET /reports/17 HTTP/1.1\r\nHost: h\r\n"+as("u_1", "employee")+"\r\n\r\n")
	<-arrived
	if err := r.stop(); err != nil || len(r.records()) != 1 || !r.hasSaid("did not finish") {
		t.Errorf("it stopped with the records %v: %v", r.records(), err)
	}
}

// A disk takes as many bytes as it has room for.
type disk struct {
	room atomic.Int64
	strings.Builder
}

func (d *disk) Write(data []byte) (int, error) {
	n, _ := d.Builder.Write(data[:min(len(data), int(d.room.Load()))])
	if d.room.Add(int64(-n)); n < len(data) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func TestALogThatCannotBeWrittenIsLoud(t *testing.T) {
	full := &disk{}
	full.room.Store(5)
	unread, blocked := io.Pipe()
	defer unread.Close()
	for _, log := range []io.Writer{full, blocked} {
		r := newRig(t, rules, echo, func(o *gateway.Options) { o.LogFile, o.Stdout = "", log })
		for _, id := range []string{"17", "18"} {
			if r.want(401, "", "GET /reports/"+id); !r.hasSaid(`"resource_id":"` + id + `"`) {
				t.Errorf("the record of %s is nowhere: %q", id, r.said)
			}
		}
		r.wantAdmin("/healthz", "degraded", "the log cannot be written")
		r.wantAdmin("/metrics", `whocan_errors_total{kind="log"} 2`)
		if log == full {
			full.room.Store(1 << 20)
			r.want(401, "", "GET /me")
			r.wantAdmin("/healthz", `"status":"ok"`)
		}
		if err := r.stop(); err == nil || !strings.Contains(err.Error(), "lacks 2") {
			t.Errorf("it stopped with %v", err)
		}
	}
	if !strings.HasPrefix(full.String(), `{"tim`+"\n"+`{"time"`) {
		t.Errorf("a torn record spoils the next: %s", full.String())
	}
}
