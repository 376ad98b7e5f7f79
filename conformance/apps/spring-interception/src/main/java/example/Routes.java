package example;

import org.springframework.web.bind.annotation.*;

@RestController
public class Routes {
    @Doorman.Open
    @GetMapping("/api/open")
    String open() {
        return "handler-ran";
    }

    @Doorman.NeedsRole("MANAGER")
    @GetMapping("/api/reports")
    String reports() {
        return "handler-ran";
    }

    @RequestMapping({"/api/login", "/api/orders", "/api/pages/{page}", "/back", "/back/users", "/backlog", "/chained/jobs"})
    String rest() {
        return "handler-ran";
    }
}
