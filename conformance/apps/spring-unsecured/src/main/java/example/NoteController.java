package example;

import jakarta.annotation.security.RolesAllowed;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class NoteController {
    @RequestMapping("/notes")
    public String notes() {
        return "handler-ran";
    }

    @GetMapping("/admin/settings")
    public String settings() {
        return "handler-ran";
    }

    /** This annotation compiles without Spring Security, but nothing enforces it. */
    @DeleteMapping("/notes/{id}")
    @RolesAllowed("ADMIN")
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }
}
