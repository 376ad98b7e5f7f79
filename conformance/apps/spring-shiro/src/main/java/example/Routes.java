package example;

import org.apache.shiro.SecurityUtils;
import org.apache.shiro.authz.annotation.Logical;
import org.apache.shiro.authz.annotation.RequiresPermissions;
import org.apache.shiro.authz.annotation.RequiresRoles;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class Routes {
    @RequestMapping({"/pages/{page}", "/admin", "/admin/late", "/staff/rota", "/orders", "/news", "/uncovered"})
    public String plain() {
        return "handler-ran";
    }

    @GetMapping("/login")
    public String login() {
        return "handler-ran";
    }

    @RequiresPermissions({"orders:read", "orders:write"})
    @GetMapping("/marked/all")
    public String all() {
        return "handler-ran";
    }

    @RequiresRoles(value = {"ADMIN", "MANAGER"}, logical = Logical.OR)
    @GetMapping("/marked/any")
    public String any() {
        return "handler-ran";
    }

    @RequiresRoles("ADMIN")
    @GetMapping("/marked/final")
    public final String unproxied() {
        return "handler-ran";
    }

    @GetMapping("/marked/inline")
    public String inline() {
        SecurityUtils.getSubject().checkPermission("orders:write");
        return "handler-ran";
    }
}
