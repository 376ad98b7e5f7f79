package ruleset

import (
	"fmt"
	"path"
	"strconv"
	"strings"
)

// SettingsFile is where a set keeps its Spring settings.
const SettingsFile = "src/main/resources/application.properties"

// Files gives the text of the application's files by their paths, all but the pom.
func (s Set) Files() map[string]string {
	files := map[string]string{SettingsFile: "spring.application.name=" + s.javaPackage() + "\n"}
	if s.contextPath != "" {
		files[SettingsFile] += "server.servlet.context-path=" + s.contextPath + "\n"
	}
	add := func(class, imports, body string) {
		files[path.Join("src/main/java", s.javaPackage(), class+".java")] = "package " + s.javaPackage() + ";\n" + imports + body
	}
	add("Application", "", application)
	add("SecurityConfig", securityImports, s.securityClass())
	for _, c := range s.controllers {
		add(c.className(), controllerImports, c.class())
	}
	return files
}

// String gives the classes that hold the rules and the routes.
func (s Set) String() string {
	text := s.securityClass()
	for _, c := range s.controllers {
		text += c.class()
	}
	return text
}

const application = `
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Application {
    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }
}
`

const controllerImports = `
import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;

`

const securityImports = `
import static org.springframework.security.web.util.matcher.AntPathRequestMatcher.antMatcher;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.expression.WebExpressionAuthorizationManager;

`

func (c controller) className() string { return capitalized(c.resource) + "Controller" }

func (c controller) class() string {
	text := fmt.Sprintf("@RestController\n@RequestMapping(\"/%s\")\n%spublic class %s {\n", c.resource, line(c.guard), c.className())
	for i, h := range c.handlers {
		mapping := "@RequestMapping"
		if h.method != "" {
			mapping = "@" + capitalized(h.method) + "Mapping"
		}
		if h.path != "" {
			mapping += "(" + strconv.Quote(h.path) + ")"
		}
		text += fmt.Sprintf("    %s public String handler%d() { return \"handler-ran\"; }\n", strings.TrimSpace(mapping+" "+h.guard), i)
	}
	return text + "}\n"
}

// A securityWriter gathers the constants that the beans of a configuration use.
type securityWriter struct {
	constants []string
}

func (s Set) securityClass() string {
	var w securityWriter
	var beans string
	if len(s.ignored) > 0 {
		beans = fmt.Sprintf("\n    @Bean\n    WebSecurityCustomizer ignored() {\n        return web -> web.ignoring().requestMatchers(%s);\n    }\n", quoted(s.ignored))
	}
	for i, c := range s.chains {
		beans += "\n    @Bean\n"
		if c.order != 0 {
			beans += fmt.Sprintf("    @Order(%d)\n", c.order)
		}
		beans += fmt.Sprintf("    SecurityFilterChain chain%d(HttpSecurity http) throws Exception {\n%s        return http.build();\n    }\n", i, w.chain(c))
	}
	return "@Configuration\n" + line(s.methodSecurity) + "public class SecurityConfig {\n" + strings.Join(w.constants, "") + beans + "}\n"
}

func (w *securityWriter) chain(c chain) string {
	const next = "\n            "
	text := "        http"
	if len(c.patterns) > 0 {
		text += ".securityMatcher(" + quoted(c.patterns) + ")" + next
	}
	authorize := ".authorizeHttpRequests"
	if c.legacy {
		authorize = ".authorizeRequests"
	}
	var rules []string
	for _, r := range c.rules {
		rules = append(rules, "."+w.matcher(r)+"."+r.requirement)
	}
	if c.style == chainedStyle {
		return text + ".csrf().disable()" + next + authorize + "()" + next + strings.Join(rules, next) + next + ".and().httpBasic();\n"
	}
	const inner = next + "    "
	text += ".csrf(csrf -> csrf.disable()).httpBasic(Customizer.withDefaults())" + next + authorize
	if c.style == statementStyle {
		return text + "(auth -> {" + inner + "auth" + strings.Join(rules, ";"+inner+"auth") + ";" + next + "});\n"
	}
	return text + "(auth -> auth" + inner + strings.Join(rules, inner) + ");\n"
}

func (w *securityWriter) matcher(r rule) string {
	method := ""
	if r.method != "" {
		method = "HttpMethod." + r.method + ", "
	}
	switch {
	case len(r.patterns) == 0 && r.method == "":
		return "anyRequest()"
	case len(r.patterns) == 0:
		return "requestMatchers(HttpMethod." + r.method + ")"
	case r.spelling == asConstant:
		name := fmt.Sprint("PATHS_", len(w.constants))
		w.constants = append(w.constants, fmt.Sprintf("    private static final String[] %s = {%s};\n", name, quoted(r.patterns)))
		return "requestMatchers(" + method + name + ")"
	case r.spelling == asAntMatchers:
		var matchers []string
		for _, pattern := range r.patterns {
			matchers = append(matchers, "antMatcher("+method+strconv.Quote(pattern)+")")
		}
		return "requestMatchers(" + strings.Join(matchers, ", ") + ")"
	}
	return "requestMatchers(" + method + quoted(r.patterns) + ")"
}

func quoted(patterns []string) string { return `"` + strings.Join(patterns, `", "`) + `"` }

func capitalized(word string) string { return strings.ToUpper(word[:1]) + strings.ToLower(word[1:]) }

// line ends an annotation with a line break, unless there is no annotation.
func line(annotation string) string {
	if annotation == "" {
		return ""
	}
	return annotation + "\n"
}
