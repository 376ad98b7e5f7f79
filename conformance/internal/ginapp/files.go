package ginapp

import (
	"fmt"
	"go/format"
	"path"
	"regexp"
	"strings"
)

// Module is the path that the application's go.mod must declare.
const Module = "example.com/generated"

// Files gives the application's Go files by their paths.
func (a App) Files() map[string]string {
	files := map[string]string{
		"main.go":        file("main", mainFunction, a.setupFunction(), handler),
		"auth/users.go":  file("auth", users),
		"auth/guards.go": file("auth", a.guards...),
	}
	if len(a.local) > 0 {
		files["routes.go"] = file("main", a.local...)
	}
	if len(a.foreign) > 0 {
		files["api/api.go"] = file("api", append([]string{handler}, a.foreign...)...)
	}
	return files
}

func (a App) setupFunction() string {
	return "func newRouter() *gin.Engine {\n" + strings.Join(a.setup, "\n") + "\nreturn router\n}"
}

// imports lists what generated code may use.
var imports = []string{"encoding/json", "errors", "log", "os", "slices", "strings", "github.com/gin-gonic/gin", Module + "/api", Module + "/auth"}

var qualifier = regexp.MustCompile(`\b(\w+)\.[A-Z]`)

// file gives declarations a package clause and the imports that they use.
func file(pkg string, declarations ...string) string {
	body := strings.Join(declarations, "\n\n")
	used := map[string]bool{}
	for _, match := range qualifier.FindAllStringSubmatch(body, -1) {
		used[match[1]] = true
	}
	var specs strings.Builder
	for _, imported := range imports {
		if used[path.Base(imported)] {
			fmt.Fprintf(&specs, "%q\n", imported)
		}
	}
	return formatted(fmt.Sprintf("package %s\n\nimport (\n%s)\n\n%s\n", pkg, &specs, body))
}

// formatted leaves broken code as it is, for the compiler to report.
func formatted(code string) string {
	if tidy, err := format.Source([]byte(code)); err == nil {
		return string(tidy)
	}
	return code
}

const mainFunction = `func main() {
	if err := auth.Default.Open("users.json"); err != nil {
		log.Fatal(err)
	}
	router := newRouter()
	log.Fatal(router.Run("127.0.0.1:8080"))
}`

const handler = `func handle(c *gin.Context) { c.String(200, "handler-ran") }`

const users = `type Role string

const (
	RoleEditor  Role = "` + Editor + `"
	RoleAuditor Role = "` + Auditor + `"
)

type User struct {
	Key     string ` + "`json:\"api_key\"`" + `
	Roles   []Role ` + "`json:\"roles\"`" + `
	IsAdmin bool   ` + "`json:\"is_admin\"`" + `
}

func (u *User) Has(role Role) bool { return slices.Contains(u.Roles, role) }

type Service struct{ byKey map[string]*User }

var Default = &Service{byKey: map[string]*User{}}

func (s *Service) Open(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var users []*User
	if err := json.Unmarshal(data, &users); err != nil {
		return err
	}
	for _, user := range users {
		s.byKey[user.Key] = user
	}
	return nil
}

const userKey = "user"

var errRefused = errors.New("refused")

func find(c *gin.Context) *User {
	return Default.byKey[strings.TrimPrefix(c.GetHeader("Authorization"), "Bearer ")]
}

func loaded(c *gin.Context) *User {
	value, _ := c.Get(userKey)
	user, _ := value.(*User)
	return user
}

func complain(c *gin.Context) { c.JSON(403, gin.H{"error": "no"}) }

func refuse(c *gin.Context) {
	complain(c)
	c.Abort()
}

func Stamp(c *gin.Context) { c.Header("X-Served-By", "generated") }`
