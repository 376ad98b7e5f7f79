package example.web;

import example.security.Permissions;
import example.security.Roles;
import example.service.Ledger;
import example.service.RefundService;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The URL rules admit everyone here, so only the handlers and what they call decide. */
@RestController
@RequestMapping("/checks")
public class CheckController {
    private final RefundService refunds;
    private final Ledger ledger;
    private final Permissions permissions;

    public CheckController(RefundService refunds, Ledger ledger, Permissions permissions) {
        this.refunds = refunds;
        this.ledger = ledger;
        this.permissions = permissions;
    }

    @PostMapping("/refund")
    public String refund() {
        return refunds.refund();
    }

    @PostMapping("/quick-refund")
    public String quickRefund() {
        return refunds.refundQuickly();
    }

    @PostMapping("/close")
    public String close() {
        return ledger.close();
    }

    @GetMapping("/role")
    public String role(HttpServletRequest request) {
        if (!request.isUserInRole(Roles.ADMIN)) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN);
        }
        return "handler-ran";
    }

    @GetMapping("/principal")
    public ResponseEntity<String> principal(Principal principal) {
        if (principal == null) {
            return ResponseEntity.status(HttpStatus.UNAUTHORIZED).build();
        }
        return ResponseEntity.ok("handler-ran");
    }

    @GetMapping("/helper")
    public String helper() {
        permissions.require(Roles.ORDERS_WRITE);
        return "handler-ran";
    }

    @GetMapping("/result-unused")
    public String resultUnused() {
        permissions.has(Roles.ORDERS_WRITE);
        return "handler-ran";
    }

    @GetMapping("/greeting")
    public String greeting(@AuthenticationPrincipal UserDetails user) {
        return "handler-ran for " + (user == null ? "a guest" : user.getUsername());
    }
}
