package example;

import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;

@AtDesk
@RolesAllowed("ADMIN")
public abstract class Base {
    @GET
    public String get() {
        return "handler-ran";
    }

    @POST
    @RolesAllowed("MANAGER")
    public String add() {
        return "handler-ran";
    }
}
