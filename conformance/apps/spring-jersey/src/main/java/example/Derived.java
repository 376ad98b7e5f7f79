package example;

import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;

@Path("derived")
public class Derived extends Base {
    @DELETE
    public String drop() {
        return "handler-ran";
    }
}
