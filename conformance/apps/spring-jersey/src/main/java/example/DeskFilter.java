package example;

import jakarta.annotation.Priority;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;

@AtDesk
@Priority(Priorities.AUTHORIZATION)
public class DeskFilter implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
        if (!request.getSecurityContext().isUserInRole("MANAGER")) {
            throw new ForbiddenException();
        }
    }
}
