package scan_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestAHierarchyIsReportedWhereItIsDeclared(t *testing.T) {
	var got []string
	for _, link := range scanFiles(t, readFixture(t, "testdata/spring/role-hierarchy.txtar").files, nil).Hierarchy() {
		got = append(got, fmt.Sprint(link.Role, " > ", link.Includes, " at ", link.Location.Line))
	}
	if diff := cmp.Diff([]string{"ADMIN > STAFF at 3", "STAFF > USER at 3", "STAFF > read at 3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheConstantsBesideARoleInUseAreListed(t *testing.T) {
	java := readFixture(t, "testdata/spring/role-hierarchy.txtar").files
	java["src/main/java/Role.java"] = &fstest.MapFile{Data: []byte(`enum Role { ADMIN, AUDITOR }`)}
	java["src/main/java/Authorities.java"] = &fstest.MapFile{Data: []byte(`class Authorities { static final String VIEW = "read", EDIT = "write"; static final int N = 1; }`)}
	java["src/main/java/ChatRole.java"] = &fstest.MapFile{Data: []byte(`enum ChatRole { SENDER, LISTENER }`)}
	one := func(name, text string) fstest.MapFS { return fstest.MapFS{name: {Data: []byte(text)}} }
	for name, c := range map[string]struct {
		files fstest.MapFS
		want  []string
	}{
		"java": {java, []string{"Authorities.VIEW true", "Authorities.EDIT false", "Role.ADMIN true", "Role.AUDITOR false"}},
		"python": {one("app.py", `
from flask import Flask, abort
from flask_login import current_user, login_required
class Roles:
    BOSS = "admin"
    TEMP = "temp"
app = Flask(__name__)
@app.get("/a")
@login_required
def a():
    if current_user.role != Roles.BOSS: abort(403)
    return "a"
`), []string{"Roles.BOSS true", "Roles.TEMP false"}},
		"javascript": {one("app.js", `
const express = require('express'), { expressjwt } = require('express-jwt')
const ROLES = { boss: 'admin', temp: 'temp' }
const app = express()
app.get('/a', expressjwt({ secret: 's' }), (req, res) => req.auth.role === ROLES.boss ? res.send('a') : res.sendStatus(403))
app.listen(1)
`), []string{"ROLES.boss true", "ROLES.temp false"}},
	} {
		var got []string
		for _, d := range scanFiles(t, c.files, nil).Services[0].Declared {
			got = append(got, fmt.Sprint(d.Name, " ", d.Used))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
