package example;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The aspect looks for the annotation on methods alone. */
@NeedsRole("ADMIN")
@RestController
public class Marked {
    @GetMapping("/marked")
    public String get() {
        return "handler-ran";
    }
}
