package example;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ReportPages {
    @GetMapping("/reports/sales")
    public String sales() {
        return "handler-ran";
    }

    @GetMapping("/reports")
    public String index() {
        return "handler-ran";
    }

    @GetMapping("/reports/draft")
    String draft() {
        return "handler-ran";
    }
}
