package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An app is the files of a generated application, by path.
type app map[string]string

func (a app) write(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "app")
	for name, text := range a {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (a app) addJava(name, body string) {
	a["src/main/java/example/"+name+".java"] = `package example;

import org.springframework.context.annotation.*;
import org.springframework.security.access.expression.SecurityExpressionRoot;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.*;

` + body + "\n"
}

// handlersPerFile is how many endpoints each generated controller or app has.
const handlersPerFile = 15

var verbs = []string{"Get", "Post", "Put", "Delete"}

// springApp has one controller and one service for every few endpoints. Guard gives
// the annotation on each handler, and the URL rules leave everything to those.
func springApp(endpoints int, guard func(i int) string) app {
	a := app{}
	a.addJava("Security", `@Configuration
@EnableMethodSecurity
public class Security {
    @Bean
    SecurityFilterChain chain(HttpSecurity http) throws Exception {
        return http.authorizeHttpRequests(requests -> requests
            .requestMatchers("/internal/**", "/*/debug").denyAll()
            .requestMatchers("/assets/**", "/*.js").permitAll()
            .anyRequest().permitAll()).build();
    }
}`)
	for first := 0; first < endpoints; first += handlersPerFile {
		var handlers, methods strings.Builder
		for i := first; i < min(endpoints, first+handlersPerFile); i++ {
			fmt.Fprintf(&handlers, `
    %s
    @%sMapping("/item%d/{id}")
    public Object handle%[3]d(@PathVariable long id) {
        return service.work%[3]d(id);
    }
`, guard(i), verbs[i%len(verbs)], i)
			fmt.Fprintf(&methods, `
    public Object work%d(long id) {
        Object found = store.find(id);
        if (found == null) {
            throw new IllegalArgumentException("no item " + id);
        }
        return found;
    }
`, i)
		}
		a.addJava(fmt.Sprint("Controller", first), fmt.Sprintf(`@RestController
@RequestMapping("/api/area%d")
public class Controller%[1]d {
    private final Service%[1]d service;

    public Controller%[1]d(Service%[1]d service) {
        this.service = service;
    }
%s}`, first, &handlers))
		a.addJava(fmt.Sprint("Service", first), fmt.Sprintf("@org.springframework.stereotype.Service\npublic class Service%d {\n    private Store store;\n%s}", first, &methods))
	}
	return a
}

// metaAnnotatedApp guards every endpoint but the first with the application's own annotations.
func metaAnnotatedApp(endpoints int) app {
	a := springApp(endpoints, func(i int) string {
		if i == 0 {
			return ""
		}
		return []string{"@Superadmin", "@SystemAdmin", "@Member"}[i%3]
	})
	a.addJava("Superadmin", "@PreAuthorize(\"isSuperadmin()\")\npublic @interface Superadmin {}")
	a.addJava("SystemAdmin", "@PreAuthorize(\"hasRole('SYSTEM_ADMIN')\")\npublic @interface SystemAdmin {}")
	a.addJava("Member", "@PreAuthorize(\"hasRole('USER')\")\npublic @interface Member {}")
	a.addJava("Root", `public class Root extends SecurityExpressionRoot {
    public boolean isSuperadmin() {
        return hasRole("SUPERADMIN");
    }
}`)
	return a
}

// djangoApp guards every endpoint but the first with a permission.
func djangoApp(endpoints int) app {
	a := app{"project/settings.py": "ROOT_URLCONF = \"project.urls\"\n"}
	root := "from django.urls import include, path\n\nurlpatterns = [\n"
	for first := 0; first < endpoints; first += handlersPerFile {
		views := "from django.contrib.auth.decorators import permission_required\nfrom django.shortcuts import get_object_or_404, render\n" +
			"from django.views.decorators.http import require_GET\n"
		urls := "from django.urls import path\nfrom . import views\n\nurlpatterns = [\n"
		for i := first; i < min(endpoints, first+handlersPerFile); i++ {
			if views += "\n@require_GET\n"; i > 0 {
				views += fmt.Sprintf("@permission_required(\"area%d.view_item\")\n", first)
			}
			views += fmt.Sprintf("def item%d(request, pk):\n    return render(request, \"item.html\", {\"item\": get_object_or_404(Item, pk=pk)})\n", i)
			urls += fmt.Sprintf("    path(\"item%d/<int:pk>/\", views.item%[1]d, name=\"item%[1]d\"),\n", i)
		}
		a[fmt.Sprintf("area%d/views.py", first)], a[fmt.Sprintf("area%d/urls.py", first)] = views, urls+"]\n"
		root += fmt.Sprintf("    path(\"area%d/\", include(\"area%[1]d.urls\")),\n", first)
	}
	a["project/urls.py"] = root + "]\n"
	return a
}
