package example;

import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

@Path("tags")
@RolesAllowed("ADMIN")
public interface Tagging {
    @GET
    String list();

    @POST
    @RolesAllowed("MANAGER")
    String add();

    @DELETE
    @AtDesk
    String drop();

    @GET
    @Path("granted")
    @Granted("orders:read")
    String granted();

    @GET
    @Path("own")
    String own();
}
