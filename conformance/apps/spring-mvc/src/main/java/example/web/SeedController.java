package example.web;

import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@Profile("dev")
@RestController
public class SeedController {
    @PostMapping("/tools/seed")
    public String seed() {
        return "handler-ran";
    }
}
