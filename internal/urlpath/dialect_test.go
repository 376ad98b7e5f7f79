package urlpath

import (
	"slices"
	"strings"
	"testing"
)

func TestFromDialect(t *testing.T) {
	for _, c := range []struct {
		dialect    Dialect
		path, want string
	}{
		{Colons, "/users/:id", "/users/{id}"},
		{Colons, "/files/*name", "/files/{*name}"},
		{Colons, "/files/*", "/files/{*path}"},
		{Colons, "/a.b/:id<int>", "/a.b/{id}"},
		{Colons, "/users/:id?", "/users /users/{id}"},
		{Colons, "/users{/:id}", "/users /users/{id}"},
		{Braces, "/users/{id:[0-9]{2}}/", "/users/{id}/"},
		{Braces, "/files/{name...}", "/files/{*name}"},
		{Braces, "/files/{name:path}", "/files/{*name}"},
		{Braces, "/admin/{$}", "/admin/"},
		{Angles, "/<int:id>/<path:rest>", "/{id}/{*rest}"},
		{Angles, "/\x00/page", "/{unresolved}/page"},
	} {
		routes, _ := FromDialect(c.path, c.dialect)
		var got []string
		for _, form := range slices.Concat(routes...) {
			got = append(got, Parse(form).String())
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want {
			t.Errorf("%s %q: got %v, want %s", c.dialect, c.path, got, c.want)
		}
	}
}
