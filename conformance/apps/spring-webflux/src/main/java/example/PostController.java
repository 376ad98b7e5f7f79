package example;

import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
public class PostController {
    @GetMapping("/posts")
    public Mono<String> list() {
        return Mono.just("handler-ran");
    }

    @PostMapping("/posts")
    @PreAuthorize("hasAuthority('orders:write')")
    public Mono<String> create() {
        return Mono.just("handler-ran");
    }

    @RequestMapping("/posts/{id}")
    public Mono<String> post(@PathVariable long id) {
        return Mono.just("handler-ran");
    }

    @GetMapping("/posts/{id}/drafts")
    public Mono<String> drafts(@PathVariable long id) {
        return Mono.just("handler-ran");
    }

    /** Reactive method security has no support for this annotation. */
    @PostMapping("/posts/{id}/pin")
    @Secured("ROLE_ADMIN")
    public Mono<String> pin(@PathVariable long id) {
        return Mono.just("handler-ran");
    }

    @GetMapping("/documents/{document}")
    public Mono<String> document(@PathVariable String document) {
        return Mono.just("handler-ran");
    }

    @GetMapping("/moderation/queue")
    public Mono<String> queue() {
        return Mono.just("handler-ran");
    }

    @DeleteMapping("/moderation/queue")
    @PreAuthorize("hasRole('ADMIN')")
    public Mono<String> clearQueue() {
        return Mono.just("handler-ran");
    }

    @GetMapping("/unnamed")
    public Mono<String> unnamed() {
        return Mono.just("handler-ran");
    }
}
