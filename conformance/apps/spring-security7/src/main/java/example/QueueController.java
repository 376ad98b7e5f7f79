package example;

import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/queues")
@RolesAllowed({"ADMIN", "MANAGER"})
public class QueueController {
    @GetMapping
    @PermitAll
    public String list() {
        return "handler-ran";
    }

    @GetMapping("/{id}")
    public String show(@PathVariable long id) {
        return "handler-ran";
    }

    @PutMapping("/{id}")
    @RolesAllowed("ADMIN")
    public String replace(@PathVariable long id) {
        return "handler-ran";
    }

    @DeleteMapping("/{id}")
    @DenyAll
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/{id}/agents")
    public String agents(@PathVariable long id) {
        return "handler-ran";
    }
}
