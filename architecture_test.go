package whocan_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/scan"
)

const internal = "github.com/whocan-dev/whocan/internal/"

// eachFile parses the Go files under internal, less tests, and names each one's package as ARCHITECTURE.md does.
func eachFile(t *testing.T, visit func(pkg, name string, file *ast.File)) {
	err := fs.WalkDir(os.DirFS("internal"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("internal", name), nil, 0)
		if err == nil {
			visit(path.Dir(name), name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// The table in ARCHITECTURE.md is the rule: each row names a package and those that it may import.
func TestImportsFollowTheArchitecture(t *testing.T) {
	text, err := os.ReadFile("ARCHITECTURE.md")
	if err != nil {
		t.Fatal(err)
	}
	allowed := map[string][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|[^|]*\\|([^|]*)\\|$").FindAllStringSubmatch(string(text), -1) {
		uses := regexp.MustCompile(`[a-z/]+`).FindAllString(row[2], -1)
		for _, used := range uses {
			if _, above := allowed[used]; !above {
				t.Errorf("ARCHITECTURE.md lets %s import %s, which does not stand above it", row[1], used)
			}
		}
		allowed[row[1]] = uses
	}
	eachFile(t, func(pkg, name string, file *ast.File) {
		uses, listed := allowed[pkg]
		if !listed {
			t.Errorf("ARCHITECTURE.md does not list %s", pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if used, own := strings.CutPrefix(imported, internal); own && used != "lazyregexp" && !slices.Contains(uses, used) {
				t.Errorf("%s imports %s, which ARCHITECTURE.md does not allow", name, used)
			}
			if (imported == "C" || strings.Contains(imported, "tree-sitter")) && pkg != "lang/syntax" {
				t.Errorf("%s imports %s, which only lang/syntax may", name, imported)
			}
		}
	})
}

func TestGoKnowsNoFrameworkNames(t *testing.T) {
	definitions, err := framework.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	// Names of one word, such as Order or View, are ordinary English too.
	compound := regexp.MustCompile(`[a-z][A-Z]|[a-z]_[a-z]`)
	names := []string{"springframework", "django"}
	for _, language := range scan.Languages() {
		profile := framework.Merge(definitions, language.Name)
		known := profile.Types()
		for pattern := range profile.Mechanisms {
			known = append(known, strings.TrimPrefix(pattern, "@"))
		}
		for _, name := range known {
			if simple := program.SimpleName(name); compound.MatchString(simple) && !strings.HasPrefix(name, "java.") && name != language.Protocol.Prelude {
				names = append(names, regexp.QuoteMeta(simple))
			}
		}
	}
	if !slices.Contains(names, "PreAuthorize") || !slices.Contains(names, "login_required") {
		t.Fatalf("the definitions' names were not gathered: %v", names)
	}
	forbidden := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	eachFile(t, func(_, name string, file *ast.File) {
		ast.Inspect(file, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && forbidden.MatchString(literal.Value) {
				t.Errorf("%s names %s, which belongs in a definition", name, forbidden.FindString(literal.Value))
			}
			return true
		})
	})
}

// The packages that read names off a finished scan take those of frameworks from frameworks/layout/words.json.
func TestFrameworksWordsStayInTheirList(t *testing.T) {
	w := frameworks.Words()
	names := slices.Concat(w.Unlisted, w.Static, w.Administrative, w.Critical, w.Capabilities, w.SoleActions, w.Identifiers, w.AdminGrants)
	// A format's verb is no word, and a word of a regular expression may have optional letters.
	noise, word := regexp.MustCompile(`%[a-z]|\?`), regexp.MustCompile(`\w+`)
	eachFile(t, func(pkg, name string, file *ast.File) {
		if !slices.Contains([]string{"assess", "audit", "findings", "scan"}, pkg) {
			return
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				for _, found := range word.FindAllString(noise.ReplaceAllString(literal.Value, ""), -1) {
					if strings.HasPrefix(found, w.RolePrefix) || slices.Contains(names, strings.ToLower(found)) {
						t.Errorf("%s names %s, which belongs in frameworks/layout/words.json", name, found)
					}
				}
			}
			return true
		})
	})
}

// A mistyped primitive in a summary would only give an unknown value, and so go unnoticed.
func TestPrimitivesAreDocumentedAndExist(t *testing.T) {
	page, err := os.ReadFile("docs/definitions.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range scan.Primitives() {
		if !regexp.MustCompile("`" + name + "[`(]").Match(page) {
			t.Errorf("docs/definitions.md does not mention %s", name)
		}
	}
	definitions, err := framework.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range definitions {
		for name, module := range d.Architecture.Library.Modules {
			for _, call := range regexp.MustCompile(`\bwhocan\.([a-z]\w*)`).FindAllStringSubmatch(strings.Join(module.Source, "\n"), -1) {
				if !slices.Contains(scan.Primitives(), call[1]) {
					t.Errorf("%s: the summary of %s calls %s, which is no primitive", d.ID, name, call[0])
				}
			}
		}
	}
}

// An application that imports the policy package must not get the analyser with it.
func TestPolicyStandsAlone(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./policy")
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var own []string
	for name := range strings.FieldsSeq(string(out)) {
		if used, ok := strings.CutPrefix(name, internal); ok {
			own = append(own, used)
		}
	}
	if slices.Sort(own); !slices.Equal(own, []string{"document", "spelling"}) {
		t.Errorf("policy depends on %v", own)
	}
}

// A lazy expression with a mistake would otherwise fail only when some input first needs it.
func TestLazyExpressionsCompile(t *testing.T) {
	seen := 0
	eachFile(t, func(_, name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "lazyregexp.New" {
				written, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(call.Args[0]))
				if err != nil || written.Value == nil {
					continue // It is made of names.
				}
				seen++
				if _, err := regexp.Compile(constant.StringVal(written.Value)); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	})
	if seen == 0 {
		t.Error("no expression was found")
	}
}
