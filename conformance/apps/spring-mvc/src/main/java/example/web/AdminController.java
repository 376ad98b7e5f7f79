package example.web;

import example.security.Anonymous;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/admin")
public class AdminController {
    @GetMapping("/metrics")
    public String metrics() {
        return "handler-ran";
    }

    @PostMapping("/shutdown")
    public String shutDown() {
        return "handler-ran";
    }

    /** The list that this annotation feeds is used by another chain. */
    @Anonymous
    @GetMapping("/version")
    public String version() {
        return "handler-ran";
    }
}
