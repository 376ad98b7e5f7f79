package example.security;

import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

@Component("perms")
public class Permissions {
    public boolean has(String permission) {
        Authentication caller = SecurityContextHolder.getContext().getAuthentication();
        return caller != null
                && caller.getAuthorities().stream().anyMatch(held -> held.getAuthority().equals(permission));
    }

    public boolean isAdmin(Authentication caller) {
        for (GrantedAuthority held : caller.getAuthorities()) {
            if (Roles.ADMIN_AUTHORITY.equals(held.getAuthority())) {
                return true;
            }
        }
        return false;
    }

    /** This looks like a test, and admits everyone. */
    public boolean verify(String permission) {
        return true;
    }

    public void require(String permission) {
        if (!has(permission)) {
            throw new AccessDeniedException("Missing " + permission);
        }
    }
}
