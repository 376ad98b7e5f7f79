package build

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

type files = map[string]string

// classPath is that of the module in the folder app.
func classPath(t *testing.T, texts files) (*ClassPath, *program.Log) {
	t.Helper()
	fsys := fstest.MapFS{"app/A.java": {}}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.New("root", fsys)
	if err != nil {
		t.Fatal(err)
	}
	log := program.NewLog()
	p := Read(tree, log)
	return p.ClassPathOf(p.Holding("app/A.java")), log
}

func tag(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

func named(id string) string {
	group, name, _ := strings.Cut(id, ":")
	return tag("groupId", group) + tag("artifactId", name)
}

func project(id string, content ...string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?>` + tag("project", named(id), strings.Join(content, ""))
}

func needs(id string, more ...string) string {
	return tag("dependencies", tag("dependency", named(id), strings.Join(more, "")))
}

var (
	child = tag("parent", named("g:root"))
	guard = needs("x:guard")
)

func TestMavenDependency(t *testing.T) {
	usesLib := project("g:app", needs("g:lib"))
	for name, c := range map[string]struct {
		want  bool
		files files
	}{
		"direct":                {true, files{"pom.xml": project("g:app", guard)}},
		"for tests":             {false, files{"pom.xml": project("g:app", needs("x:guard", tag("scope", " test ")))}},
		"commented out":         {false, files{"pom.xml": project("g:app", "<!--", guard, "-->")}},
		"managed":               {false, files{"pom.xml": project("g:app", tag("dependencyManagement", guard))}},
		"managed for tests":     {false, files{"pom.xml": project("g:app", guard, tag("dependencyManagement", needs("x:guard", tag("scope", "test"))))}},
		"of a plugin":           {false, files{"pom.xml": project("g:app", tag("build", tag("plugins", tag("plugin", guard))))}},
		"of a profile":          {false, files{"pom.xml": project("g:app", tag("profiles", tag("profile", guard)))}},
		"of a default profile":  {true, files{"pom.xml": project("g:app", tag("profiles", tag("profile", tag("activation", tag("activeByDefault", "true")), guard)))}},
		"inherited":             {true, files{"pom.xml": project("g:root", guard), "app/pom.xml": project("g:app", child)}},
		"of a mere aggregator":  {false, files{"pom.xml": project("g:root", guard), "app/pom.xml": project("g:app")}},
		"narrowed by the child": {false, files{"pom.xml": project("g:root", guard), "app/pom.xml": project("g:app", child, needs("x:guard", tag("scope", "test")))}},
		"of a sibling":          {true, files{"lib/pom.xml": project("g:lib", guard, needs("g:app")), "app/pom.xml": usesLib}},
		"by properties":         {true, files{"lib/pom.xml": project("g:app-lib", guard), "app/pom.xml": project("g:app", needs("${project.groupId}:${project.artifactId}-lib"))}},
		"of a namesake":         {false, files{"lib/pom.xml": project("other:lib", guard), "app/pom.xml": usesLib}},
		"optional in a sibling": {false, files{"lib/pom.xml": project("g:lib", needs("x:guard", tag("optional", "true"))), "app/pom.xml": usesLib}},
		"provided in a sibling": {false, files{"lib/pom.xml": project("g:lib", needs("x:guard", tag("scope", "provided"))), "app/pom.xml": usesLib}},
		"excluded":              {false, files{"lib/pom.xml": project("g:lib", guard), "app/pom.xml": project("g:app", needs("g:lib", tag("exclusions", tag("exclusion", named("x:*")))))}},
	} {
		if got, log := classPath(t, c.files); got.Has("^x:guard$") != c.want || len(log.Sorted()) > 0 {
			t.Errorf("%s: got %v %v", name, got.dependencies, log.Sorted())
		}
	}
}

const catalog = `[versions]
the-guard = "3.1"
[libraries]
a-guard = { module = "x:guard", version.ref = "the-guard" }
b_guard = { group = "x", name = "guard" }
c = "x:guard:3.1"
other = "x:other:1" # "x:guard"
[bundles]
all = [
  "other", "a-guard",
]
[plugins]
boot = { id = "y", version.ref = "the-guard" }
`

func TestGradleDependency(t *testing.T) {
	for want, scripts := range map[bool][]string{
		true: {
			`dependencies { implementation 'x:guard' }`,
			"dependencies\n{\n  runtimeOnly(\"x:guard:${v}\")\n}",
			"dependencies {\n api 'x:a', // why\n  'x:guard'\n}",
			"dependencies {\n implementation(\n group = \"x\", name = \"guard\"\n)\n}",
			"repositories { maven { url 'https://host/*' } }\ndependencies { \"implementation\"(\"x:guard\") } /* why */",
			"dependencies { implementation 'x:guard' }\nconfigurations { testImplementation.exclude module: 'guard' }",
			`allprojects { dependencies { implementation 'x:guard' } }`,
			`dependencies { implementation(libs.a.guard) }`, `dependencies { implementation libs.b.guard }`,
			`dependencies { implementation libs.c }`, `dependencies { implementation libs.bundles.all }`,
			`dependencies { implementation project(':libs:the-lib') }`, `dependencies { api(projects.libs.theLib) }`,
			`dependencies { implementation project(path: ':renamed') }`,
			`apply from: "$rootDir/gradle/more.gradle"`, `plugins { id("own.convention") }`,
		},
		false: {
			`dependencies { implementation 'x:a'; testImplementation 'x:guard' }`,
			"dependencies {// implementation 'x:guard'\n/*\nimplementation 'x:guard'\n*/}",
			`dependencies { compileOnly 'x:guard' }`, `dependencies { implementation libs.other }`,
			`dependencies { constraints { implementation 'x:guard' } }`, `dependencies { implementation platform('x:guard') }`,
			`testing { suites { it { dependencies { implementation 'x:guard' } } } }`,
			`subprojects { dependencies { implementation 'x:guard' } }`,
			`project(':renamed') { dependencies { implementation 'x:guard' } }`,
			`dependencies { implementation(project(':renamed')) { exclude group: 'x' } }`,
			"dependencies { implementation 'x:guard' }\nconfigurations.all { exclude(module = \"guard\") }",
			`dependencies { implementation project(':other:the-lib') }`,
			`dependencies { testImplementation project(':renamed') }`,
			`plugins { id 'own.convention' apply false }`,
		},
	} {
		const guarded = `dependencies { implementation 'x:guard' }`
		for _, script := range scripts {
			got, _ := classPath(t, files{
				"settings.gradle":  "include 'app', ':libs:the-lib',\n 'other:the-lib', 'renamed'\nproject(':renamed').projectDir = file('moved')",
				"app/build.gradle": script, "libs/the-lib/build.gradle": guarded, "other/the-lib/A.java": "", "moved/build.gradle.kts": guarded,
				"gradle/libs.versions.toml": catalog, "gradle/more.gradle": guarded, "buildSrc/src/main/kotlin/own.convention.gradle.kts": guarded,
			})
			if got.Has("^x:guard$") != want {
				t.Errorf("%s: got %v", script, got.dependencies)
			}
		}
	}
}

func TestGradleRootConfiguresOthers(t *testing.T) {
	got, _ := classPath(t, files{"settings.gradle": "include('app', 'lib', 'far')", "lib/A.java": "", "far/A.java": "", "build.gradle": `
dependencies { implementation 'x:root' }
subprojects { dependencies { implementation 'x:all' } }
project(':app') { dependencies { implementation project(':lib') } }
project(':lib') { dependencies { implementation 'x:lib' } }
project(':far') { dependencies { implementation 'x:far' } }`})
	if fmt.Sprint(got.Dirs()) != "[app lib]" || !got.Has("x:all") || !got.Has("x:lib") || got.Has("x:root|x:far") {
		t.Errorf("got %v %v", got.Dirs(), got.dependencies)
	}
}

func TestVersion(t *testing.T) {
	managed := tag("dependencyManagement", needs("y:bom", tag("version", "${v}")))
	for _, texts := range []files{
		{"pom.xml": project("g:app", tag("parent", named("y:parent"), tag("version", "3.1")))},
		{"pom.xml": project("g:root", tag("properties", tag("v", "${w}"), tag("w", "3.1"))), "app/pom.xml": project("g:app", child, managed)},
		{"pom.xml": project("g:root", managed, tag("properties", tag("v", "2"))), "app/pom.xml": project("g:app", child, tag("properties", tag("v", "3.1")))},
		{"build.gradle": `plugins { id("y") version "3.1" apply false }`, "app/build.gradle": ""},
		{"build.gradle": `plugins { id 'y' version "${v}" }`, "gradle.properties": "v = 3.1\n"},
		{"build.gradle": "buildscript {\n ext { v = '3.1' }\n dependencies { classpath(\"y:gradle-plugin:$v\") } }", "app/build.gradle": ""},
		{"build.gradle.kts": `plugins { alias(libs.plugins.boot) }`, "gradle/libs.versions.toml": catalog},
		{"settings.gradle": `pluginManagement { plugins { id 'y' version v } }`, "gradle.properties": "v=3.1", "app/build.gradle": ""},
	} {
		if got, _ := classPath(t, texts); got.Version("^y:") != "3.1" || got.Has("^y:") {
			t.Errorf("%v: got %v", texts, got.versions)
		}
	}
}

func TestBrokenBuildFileIsReported(t *testing.T) {
	if got, log := classPath(t, files{"pom.xml": "<project><dependencies>"}); len(log.Sorted()) != 1 || got.Modules[0].File != "pom.xml" {
		t.Errorf("got %v", log.Sorted())
	}
}
