package example;

import jakarta.annotation.security.DenyAll;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("shut")
@DenyAll
public class Shut {
    @GET
    public String get() {
        return "handler-ran";
    }
}
