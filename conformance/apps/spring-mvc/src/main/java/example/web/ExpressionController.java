package example.web;

import example.security.AdminOnly;
import example.security.CanApprove;
import example.security.IsManager;
import example.security.Roles;
import jakarta.annotation.security.RolesAllowed;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The URL rules admit everyone here, so only the annotations decide. */
@RestController
@RequestMapping("/expressions")
public class ExpressionController {
    private static final String MANAGERS = "hasRole('" + Roles.MANAGER + "')";

    @GetMapping("/signed-in")
    @PreAuthorize("isAuthenticated()")
    public String signedIn() {
        return "handler-ran";
    }

    @GetMapping("/and")
    @PreAuthorize("hasRole('MANAGER') and hasAuthority('orders:read')")
    public String and() {
        return "handler-ran";
    }

    @GetMapping("/or")
    @PreAuthorize("hasRole('ADMIN') || hasAuthority('orders:write')")
    public String or() {
        return "handler-ran";
    }

    @GetMapping("/precedence")
    @PreAuthorize("hasRole('ADMIN') or hasRole('MANAGER') and hasAuthority('orders:read')")
    public String precedence() {
        return "handler-ran";
    }

    @GetMapping("/brackets")
    @PreAuthorize("(hasRole('ADMIN') OR hasRole('MANAGER')) && hasAuthority('orders:read')")
    public String brackets() {
        return "handler-ran";
    }

    @GetMapping("/not")
    @PreAuthorize("not isAnonymous()")
    public String not() {
        return "handler-ran";
    }

    @GetMapping("/neither")
    @PreAuthorize("!(!hasRole('MANAGER') or !hasAuthority('orders:write'))")
    public String neither() {
        return "handler-ran";
    }

    @GetMapping("/prefixed")
    @PreAuthorize("hasRole('ROLE_ADMIN')")
    public String prefixed() {
        return "handler-ran";
    }

    /** Without the prefix this is an authority, which administrators do not hold. */
    @GetMapping("/unprefixed")
    @PreAuthorize("hasAuthority('ADMIN')")
    public String unprefixed() {
        return "handler-ran";
    }

    @GetMapping("/nobody")
    @PreAuthorize("denyAll")
    public String nobody() {
        return "handler-ran";
    }

    @GetMapping("/java-constant")
    @PreAuthorize(MANAGERS)
    public String javaConstant() {
        return "handler-ran";
    }

    @GetMapping("/type-constant")
    @PreAuthorize("hasAnyAuthority(T(example.security.Roles).ADMIN_AUTHORITY, T(example.security.Roles).ORDERS_WRITE)")
    public String typeConstant() {
        return "handler-ran";
    }

    @GetMapping("/bean")
    @PreAuthorize("@perms.has('orders:read')")
    public String bean() {
        return "handler-ran";
    }

    @GetMapping("/bean-with-caller")
    @PreAuthorize("@perms.isAdmin(authentication)")
    public String beanWithCaller() {
        return "handler-ran";
    }

    @GetMapping("/bean-that-admits-all")
    @PreAuthorize("@perms.verify('orders:write')")
    public String beanThatAdmitsAll() {
        return "handler-ran";
    }

    @GetMapping("/own/{username}")
    @PreAuthorize("isAuthenticated() and (#username == authentication.name or hasRole('ADMIN'))")
    public String own(@PathVariable String username) {
        return "handler-ran";
    }

    @GetMapping("/secured")
    @Secured(Roles.ADMIN_AUTHORITY)
    public String secured() {
        return "handler-ran";
    }

    @GetMapping("/two-families")
    @Secured("ROLE_MANAGER")
    @PreAuthorize("hasAuthority('orders:read')")
    public String twoFamilies() {
        return "handler-ran";
    }

    @GetMapping("/not-enabled")
    @RolesAllowed("ADMIN")
    public String notEnabled() {
        return "handler-ran";
    }

    @GetMapping("/meta")
    @IsManager
    public String meta() {
        return "handler-ran";
    }

    @GetMapping("/meta-meta")
    @CanApprove
    public String metaMeta() {
        return "handler-ran";
    }

    @GetMapping("/unread")
    @AdminOnly
    public String unread() {
        return "handler-ran";
    }

    /** A proxy cannot override a final method, so the annotation never runs. */
    @GetMapping("/final")
    @PreAuthorize("hasRole('ADMIN')")
    public final String finalMethod() {
        return "handler-ran";
    }

    /** The same goes for a private method. */
    @GetMapping("/private")
    @PreAuthorize("hasRole('ADMIN')")
    private String privateMethod() {
        return "handler-ran";
    }

    @GetMapping("/package-private")
    @PreAuthorize("hasRole('ADMIN')")
    String packagePrivateMethod() {
        return "handler-ran";
    }
}
