package example.web;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** This class is no bean, so it has no routes. */
@RequestMapping("/api/unregistered")
public class UnregisteredController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }
}
