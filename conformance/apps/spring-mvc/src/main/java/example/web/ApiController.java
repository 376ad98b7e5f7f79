package example.web;

import example.security.Anonymous;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiPaths.API)
public class ApiController {
    @GetMapping({"/status", "/help/{topic}", "/diagnostics"})
    public String status() {
        return "handler-ran";
    }

    @PostMapping("/signup")
    public String signUp() {
        return "handler-ran";
    }

    @RequestMapping("/echo")
    public String echo() {
        return "handler-ran";
    }

    @GetMapping("/audit")
    public String audit() {
        return "handler-ran";
    }

    @GetMapping("/documents/{document}")
    public String document(@PathVariable String document) {
        return "handler-ran";
    }

    @GetMapping("/pages/{page}")
    public String page(@PathVariable String page) {
        return "handler-ran";
    }

    @GetMapping("/files/{*file}")
    public String file(@PathVariable String file) {
        return "handler-ran";
    }

    @GetMapping("/users/count")
    public String countUsers() {
        return "handler-ran";
    }

    @GetMapping("/users/{user}")
    public String user(@PathVariable String user) {
        return "handler-ran";
    }

    @GetMapping("/users/{user}/avatar")
    public String avatar(@PathVariable String user) {
        return "handler-ran";
    }

    @Anonymous
    @GetMapping("/banners/{id}")
    public String banner(@PathVariable long id) {
        return "handler-ran";
    }

    /** The collected list holds paths without methods, so the handler above opens this one too. */
    @DeleteMapping("/banners/{id}")
    public String deleteBanner(@PathVariable long id) {
        return "handler-ran";
    }

    @PostMapping("/banners")
    public String addBanner() {
        return "handler-ran";
    }
}
