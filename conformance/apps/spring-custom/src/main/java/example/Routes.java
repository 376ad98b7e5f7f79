package example;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
public class Routes implements Declared {
    @Autowired
    private Ledger ledger;

    @RequestMapping({"/plain", "/hooks/build", "/hooksmith", "/back", "/back/users", "/back/login", "/api/orders", "/api/pages/{page}"})
    public String plain() {
        return "handler-ran";
    }

    @Unguarded
    @GetMapping("/api/news")
    public String news() {
        return "handler-ran";
    }

    @Granted({"orders:read", "orders:write"})
    @GetMapping({"/api/export", "/export"})
    public String export() {
        return "handler-ran";
    }

    @Override
    @GetMapping("/api/declared")
    public String declared() {
        return "handler-ran";
    }

    @NeedsRole({"ADMIN", "MANAGER"})
    @GetMapping("/staff")
    public String staff() {
        return "handler-ran";
    }

    @NeedsRole("ADMIN")
    @GetMapping("/final")
    public final String unproxied() {
        return "handler-ran";
    }

    @AdminOnly
    @GetMapping("/unread")
    public String unread() {
        return "handler-ran";
    }

    @GetMapping("/me")
    public String me(Member member) {
        return "handler-ran";
    }

    @GetMapping("/inline")
    public String inline() {
        demand("orders:read");
        return "handler-ran";
    }

    @GetMapping("/ledger/inside")
    public String inside() {
        return ledger.readItself();
    }

    private static void demand(String permission) {
        if (!Visitors.required().permissions().contains(permission)) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN);
        }
    }
}
