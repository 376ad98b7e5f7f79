package example;

import javax.annotation.security.DenyAll;
import javax.annotation.security.PermitAll;
import javax.annotation.security.RolesAllowed;
import org.springframework.security.access.annotation.Secured;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/stock")
@RolesAllowed("MANAGER")
public class StockController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @GetMapping("/total")
    @PermitAll
    public String total() {
        return "handler-ran";
    }

    @PostMapping("/reset")
    @DenyAll
    public String reset() {
        return "handler-ran";
    }

    /** With global method security the first family that has an annotation decides alone. */
    @DeleteMapping("/{id}")
    @Secured("ROLE_ADMIN")
    public String delete(@PathVariable long id) {
        return "handler-ran";
    }
}
