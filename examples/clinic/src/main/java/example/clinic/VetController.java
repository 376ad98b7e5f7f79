package example.clinic;

import java.util.List;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;

@RestController
public class VetController {
    @GetMapping("/api/vets")
    public List<String> list() {
        return List.of();
    }

    @PreAuthorize("hasRole('ADMIN')")
    @PostMapping("/api/vets")
    public void hire() {}

    // A mistake on purpose: the only filter chain covers /api, and this is outside it.
    @GetMapping("/export/payroll")
    public String payroll() {
        return "";
    }
}
