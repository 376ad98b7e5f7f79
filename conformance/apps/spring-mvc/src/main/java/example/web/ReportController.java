package example.web;

import jakarta.annotation.security.PermitAll;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/expressions/reports")
@PreAuthorize("hasRole('MANAGER')")
public class ReportController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @GetMapping("/sample")
    @PreAuthorize("permitAll()")
    public String sample() {
        return "handler-ran";
    }

    @DeleteMapping("/{id}")
    @PreAuthorize("hasRole('ADMIN')")
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }

    /** An annotation of another family adds to the class's, and does not replace it. */
    @PostMapping
    @Secured("orders:write")
    public String create() {
        return "handler-ran";
    }

    @GetMapping("/summary")
    @PermitAll
    public String summary() {
        return "handler-ran";
    }
}
