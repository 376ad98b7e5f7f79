package example;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** With no configuration Boot asks every caller to sign in, and leaves method security off. */
@RestController
public class NoteController {
    @GetMapping({"/", "/health"})
    public String home() {
        return "handler-ran";
    }

    @RequestMapping("/notes")
    public String notes() {
        return "handler-ran";
    }

    @DeleteMapping("/notes/{id}")
    @PreAuthorize("hasRole('ADMIN')")
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }
}
