package example;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class LibraryController {
    @GetMapping({"/signin", "/signin/help"})
    public String signIn() {
        return "handler-ran";
    }

    @RequestMapping(value = "/books", method = {RequestMethod.GET, RequestMethod.POST})
    public String books() {
        return "handler-ran";
    }

    @RequestMapping("/books/{id}")
    public String book(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/books/{id}/history")
    public String history(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/covers/{id}")
    public String cover(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping({"/admin/export", "/members/all/export"})
    public String export() {
        return "handler-ran";
    }

    @PutMapping("/loans/{id}")
    public String renew(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/fines/{id}")
    public String fine(@PathVariable long id) {
        return "handler-ran";
    }

    @GetMapping("/shelves")
    public String shelves() {
        return "handler-ran";
    }

    @GetMapping("/members")
    public String members() {
        return "handler-ran";
    }

    @GetMapping("/unnamed")
    public String unnamed() {
        return "handler-ran";
    }

    @GetMapping("/not-enabled")
    @PreAuthorize("hasRole('ADMIN')")
    public String notEnabled() {
        return "handler-ran";
    }
}
