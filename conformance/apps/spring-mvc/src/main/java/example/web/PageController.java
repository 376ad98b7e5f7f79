package example.web;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseBody;

@Controller
@ResponseBody
public class PageController {
    @GetMapping({"/", "/about", "/contact"})
    public String home() {
        return "handler-ran";
    }

    @GetMapping("/signin")
    public String signIn() {
        return "handler-ran";
    }

    @GetMapping("/signin/help")
    public String signInHelp() {
        return "handler-ran";
    }

    @RequestMapping(value = "account", method = {RequestMethod.GET, RequestMethod.POST})
    public String account() {
        return "handler-ran";
    }

    @GetMapping("/console/users")
    public String console() {
        return "handler-ran";
    }

    @GetMapping("/tools/cache")
    public String cache() {
        return "handler-ran";
    }

    @GetMapping("/assets/{name}")
    public String asset(@PathVariable String name) {
        return "handler-ran";
    }

    /** No chain runs here, so nobody is ever signed in. */
    @GetMapping("/assets/sources/all")
    @PreAuthorize("hasRole('ADMIN')")
    public String sources() {
        return "handler-ran";
    }
}
