package openapi

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

func TestRead(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files    files
		want     string
		problems int
	}{
		"version 3": {files: files{"a.yml": `openapi: 3.0.1
servers: [{url: "https://{host}/{root}/", variables: {root: {default: v1}}}]
paths:
  x-note: {get: {}}
  /a/{id}:
    parameters: []
    get: {operationId: one, tags: [t], responses: {200: {}}}
    delete: {}
  /: {get: {}}
`}, want: "[{GET / root/get [] /v1} {GET /a/{id} one [t] /v1} {DELETE /a/{id} a/{id}/delete [] /v1}]"},
		"version 2 on one line": {
			files: files{"a.json": `{"basePath":"/b","paths":{"\/a":{"post":{"operationId":"add"}}},"swagger":"2.0"}`},
			want:  "[{POST /a add [] /b}]",
		},
		"references": {files: files{
			"a.yaml":    "openapi: '3.1.0'\npaths:\n  /a: {$ref: 'in/b.yaml#/~1a%7Bx%7D', put: {operationId: beside}}\n",
			"in/b.yaml": "/a{x}: {$ref: '#/item'}\nitem: {get: {$ref: c.json}}",
			"in/c.json": "{\n\t\"operationId\": \"far\"\n}",
		}, want: "[{GET /a far [] } {PUT /a beside [] }]"},
		"references to nothing": {
			files: files{"a.yml": "openapi: 3.0.0\npaths:\n  /a: {$ref: ../b.yml}\n  /b: {$ref: '#/none'}\n  /c: {$ref: '#/paths/~1c'}"},
			want:  "[]", problems: 3,
		},
		"a broken file":      {files: files{"a.yml": "openapi: 3.0.0\npaths: ["}, want: "[]", problems: 1},
		"a deep file":        {files: files{"a.yml": "openapi: 3.0.0\npaths: " + strings.Repeat("[", 100_000)}, want: "[]", problems: 1},
		"aliases of aliases": {files: files{"a.yml": aliasBomb()}, want: "[{GET /a a/get [] }]"},
		"other files":        {files: files{"a.yml": "paths: {/a: {get: {}}}", "a.txt": "openapi: 3.0.0\npaths: {/a: {get: {}}}"}, want: "[]"},
	} {
		fsys := fstest.MapFS{}
		for file, text := range c.files {
			fsys[file] = &fstest.MapFile{Data: []byte(text)}
		}
		tree, err := source.New("app", fsys)
		if err != nil {
			t.Fatal(err)
		}
		log := program.NewLog()
		if got := fmt.Sprint(Read(program.NewFiles(tree, nil, log), tree.Files)); got != c.want || len(log.Sorted()) != c.problems {
			t.Errorf("%s: got %s %v, want %s", name, got, log.Sorted(), c.want)
		}
	}
}

func aliasBomb() string {
	text := "openapi: 3.0.0\nx-0: &a0 [x]\n"
	for i := range 12 {
		text += fmt.Sprintf("x-%d: &a%[1]d [%sx]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	return text + "paths: {/a: {get: {parameters: *a12}}}\n"
}
