package identity

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("identities:\n- name: a\n  role: r\n  headers: {Authorization: \"Bearer ${T}\"}\n  owns: {id: [1], \"/u/{id}\": [a]}\n  check: GET /me\nparams: {x: 3}\nskip: [POST /out]\n")
	f.Add("identities:\n- name: a\n  roles: [r]\n  login: {request: POST /in, form: {user: a}, csrf: GET /in, token: t}\ndenied_when: {json: {code: [401]}}\n")
	f.Add("identities:\n- name: a\n  curl: curl 'http://localhost/me' -H $'Cookie: s=\\x41' -b \"t=1\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("identities.yaml", []byte(text), func(string) string { return "value" })
		if (file == nil) == (err == nil) || err != nil && !strings.Contains(err.Error(), "identities.yaml") {
			t.Errorf("got %v, %v", file, err)
		}
	})
}
