package example;

import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class TicketController {
    @RequestMapping(path = "/tickets", method = {RequestMethod.GET, RequestMethod.POST})
    public String tickets() {
        return "handler-ran";
    }

    @RequestMapping("/tickets/{id}")
    public String ticket(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/tickets/{id}/notes")
    public String notes(@PathVariable long id) {
        return "handler-ran";
    }

    @PostMapping("/tickets/{id}/close")
    public String close(@PathVariable long id) {
        return "handler-ran";
    }

    @PostMapping("/tickets/{id}/merge")
    @PreAuthorize("hasRole('ADMIN')")
    public String merge(@PathVariable long id) {
        return "handler-ran";
    }

    @PostMapping("/tickets/{id}/split")
    @Secured("ROLE_ADMIN")
    public String split(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/statistics")
    public String statistics() {
        return "handler-ran";
    }
}
