package example.web;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;

public abstract class CrudController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @PostMapping
    @PreAuthorize("hasRole('MANAGER')")
    public String create() {
        return "handler-ran";
    }

    @DeleteMapping("/{id}")
    @PreAuthorize("hasRole('MANAGER')")
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }
}
