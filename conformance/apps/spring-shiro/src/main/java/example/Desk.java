package example;

import org.apache.shiro.authz.annotation.RequiresPermissions;
import org.apache.shiro.authz.annotation.RequiresRoles;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RequiresRoles("ADMIN")
@RestController
public class Desk {
    @GetMapping("/marked/desk")
    public String get() {
        return "handler-ran";
    }

    @RequiresRoles("MANAGER")
    @PostMapping("/marked/desk")
    public String replaced() {
        return "handler-ran";
    }

    @RequiresPermissions("orders:read")
    @DeleteMapping("/marked/desk")
    public String added() {
        return "handler-ran";
    }
}
