package example.web;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

@ApiResource("/api/shipments")
public class ShipmentController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @ManagerPost(at = "/{id}/approve")
    public String approve(@PathVariable long id) {
        return "handler-ran";
    }

    @ManagerPost
    public String create() {
        return "handler-ran";
    }
}
