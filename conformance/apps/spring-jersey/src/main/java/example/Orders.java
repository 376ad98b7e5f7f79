package example;

import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;

@Path("/orders")
@RolesAllowed("ADMIN")
public class Orders {
    @GET
    public String list() {
        return "handler-ran";
    }

    @POST
    @RolesAllowed({"ADMIN", "MANAGER"})
    public String add() {
        return "handler-ran";
    }

    @GET
    @Path("open")
    @PermitAll
    public String open() {
        return "handler-ran";
    }

    @DELETE
    @DenyAll
    public String purge() {
        return "handler-ran";
    }

    @Path("{id}/lines")
    @AtDesk
    @RolesAllowed("MANAGER")
    public Lines lines() {
        return new Lines();
    }

    @Path("audit")
    public Lines audit(@Context SecurityContext caller) {
        if (caller.getUserPrincipal() == null) {
            throw new ForbiddenException();
        }
        return new Lines();
    }
}
