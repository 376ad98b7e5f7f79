package document

import (
	"encoding/json"
	"testing"
)

func TestValuesKeepTheirSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"{all: [orders:read, {role: a:b}], /m/:id: 2, u: http://h:1/}": `{"/m/:id":2,"all":["orders:read",{"role":"a:b"}],"u":"http://h:1/"}`,
		`{"a":1,"b":"c:d","e" :true}`:                                  `{"a":1,"b":"c:d","e":true}`,
		"[007, 1.10, '1', True, ~, '', 12:30]":                         `["007",1.10,"1",true,null,"","12:30"]`,
		"a: |\n  b:c\n":                                                `{"a":"b:c\n"}`,
	} {
		var d Decoder
		got, err := json.Marshal(d.Parse(text).Data(func(n *Node) string { return n.Text }))
		if string(got) != want || err != nil || d.Err() != nil {
			t.Errorf("%q: got %s, %v, %v; want %s", text, got, err, d.Err(), want)
		}
	}
}

func TestAMissingSpaceIsNamedWithoutTheValue(t *testing.T) {
	d := Decoder{File: "f.yaml"}
	d.Parse("a:b: {x:y: 1, password:hunter2}")
	if err := d.Err(); err == nil || err.Error() != "f.yaml:1:15: put a space after the colon" {
		t.Errorf("got %v", err)
	}
}
