package example.web;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;

@RequestMapping("/api/invoices")
public interface InvoiceApi {
    @GetMapping("/{id}")
    String show(@PathVariable("id") long id);

    @PostMapping("/{id}/void")
    @PreAuthorize("hasRole('ADMIN')")
    String cancel(@PathVariable("id") long id);

    @PutMapping("/{id}")
    String replace(@PathVariable("id") long id);

    @GetMapping("/template")
    default String template() {
        return "handler-ran";
    }
}
