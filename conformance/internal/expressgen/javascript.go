package expressgen

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed middleware.js.txt
var middlewareFile string

const imports = `const express = require('express');
const { allowRole, checkAccess, loadUser, rejectAnonymous, requireRole, requireUser, signedIn } = require('%s/middleware');

`

const manifest = `{
  "name": "generated",
  "private": true,
  "main": "server.js",
  "dependencies": { "express": "^5.0.0", "jsonwebtoken": "^9.0.0" }
}
`

// Files gives the text of each file of the application, by its path.
func (a App) Files() map[string]string {
	files := map[string]string{"package.json": manifest, "middleware.js": middlewareFile}
	files["server.js"] = fmt.Sprintf(imports, ".") + "const app = express();\n" +
		a.root.body(files, "./routes", "") + "\napp.listen(process.env.PORT || 3000, '127.0.0.1');\n"
	return files
}

// body gives the statements that fill a router, and adds the files of its children.
// folder is the way from the file being written to those files.
func (r *router) body(files map[string]string, folder, indent string) string {
	var text strings.Builder
	declared := map[*router]bool{}
	for _, s := range r.steps {
		var before, after string
		if s.child != nil && !declared[s.child] {
			declared[s.child] = true
			before, after = s.child.declare(files, folder, indent)
		}
		text.WriteString(before + indent + s.call(r.name) + "\n" + after)
	}
	return text.String()
}

// declare gives the statements that stand before and after a router's first mount.
func (r *router) declare(files map[string]string, folder, indent string) (before, after string) {
	bind := func(value string) string { return fmt.Sprintf("const %s = %s;\n", r.name, value) }
	write := func(text string) { files["routes/"+r.name+".js"] = fmt.Sprintf(imports, "..") + text }
	create, load := bind("express.Router()"), fmt.Sprintf("require('%s/%s')", folder, r.name)
	switch r.style {
	case exported:
		write(create + r.body(files, ".", "") + "\nmodule.exports = " + r.name + ";\n")
		return indent + bind(load), ""
	case fromFactory:
		write("module.exports = () => {\n  " + create + r.body(files, ".", "  ") + "  return " + r.name + ";\n};\n")
		return indent + bind(load+"()"), ""
	case filledLater:
		write("exports.register = function (" + r.name + ") {\n" + r.body(files, ".", "  ") + "};\n")
		return indent + create, indent + load + ".register(" + r.name + ");\n"
	case inline:
		return indent + create + r.body(files, folder, indent), ""
	default:
		return indent + create, r.body(files, folder, indent)
	}
}

func (s step) call(receiver string) string {
	args := slices.Clone(s.middleware)
	if s.path != "" {
		args = slices.Insert(args, 0, "'"+s.path+"'")
	}
	if s.child != nil {
		args = append(args, s.child.name)
	}
	if s.answers {
		args = append(args, "(req, res) => res.send('handler-ran')")
	}
	return fmt.Sprintf("%s.%s(%s);", receiver, s.method, strings.Join(args, ", "))
}
