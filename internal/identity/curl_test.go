package identity

import (
	"net/url"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/remote"
)

func TestCurlRepeatsEveryValueOfAMultipartField(t *testing.T) {
	client, err := remote.New("http://localhost", remote.Options{Concurrency: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	s := &Session{Identity: &Identity{secrets: &remote.Secrets{}}, client: client}
	got := s.Curl("POST", "/notes", remote.Payload{Form: url.Values{"tag": {"b", "a"}}, Files: map[string]remote.File{}})
	if want := "--form-string tag=b --form-string tag=a "; !strings.Contains(got, want) {
		t.Errorf("%s lacks %s", got, want)
	}
}
