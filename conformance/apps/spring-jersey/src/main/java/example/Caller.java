package example;

import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;

public record Caller(Member member) implements SecurityContext {
    @Override
    public Principal getUserPrincipal() {
        return member::name;
    }

    @Override
    public boolean isUserInRole(String role) {
        return member.roles().contains(role);
    }

    @Override
    public boolean isSecure() {
        return false;
    }

    @Override
    public String getAuthenticationScheme() {
        return BASIC_AUTH;
    }
}
