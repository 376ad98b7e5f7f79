package example;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.Response;
import org.springframework.beans.factory.annotation.Autowired;

@PreMatching
public class SignInFilter implements ContainerRequestFilter {
    @Autowired
    private Members members;

    @Override
    public void filter(ContainerRequestContext request) {
        String token = request.getHeaderString("Authorization");
        Member member = token == null ? null : members.findByToken(token);
        if (member != null) {
            request.setProperty("member", member);
            request.setSecurityContext(new Caller(member));
        } else if (request.getUriInfo().getPath().startsWith("pages/private")) {
            request.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
        }
    }
}
