package example;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("pages")
public class Pages {
    @GET
    @Path("private/notes")
    public String notes() {
        return "handler-ran";
    }

    @GET
    @Path("desk")
    @AtDesk
    public String desk() {
        return "handler-ran";
    }

    @GET
    @Path("about")
    public String about() {
        return "handler-ran";
    }
}
