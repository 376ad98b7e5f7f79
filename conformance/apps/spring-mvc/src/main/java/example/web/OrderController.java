package example.web;

import static example.web.ApiPaths.BY_ID;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiPaths.ORDERS)
public class OrderController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @PostMapping
    public String create() {
        return "handler-ran";
    }

    @GetMapping(BY_ID)
    public String show(@PathVariable long id) {
        return "handler-ran";
    }

    @PutMapping(BY_ID)
    @PreAuthorize("hasRole('MANAGER')")
    public String replace(@PathVariable long id) {
        return "handler-ran";
    }

    @DeleteMapping(BY_ID)
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/export")
    public String export() {
        return "handler-ran";
    }

    @PatchMapping(BY_ID + "/note")
    @PreAuthorize("permitAll()")
    public String annotate(@PathVariable long id) {
        return "handler-ran";
    }
}
