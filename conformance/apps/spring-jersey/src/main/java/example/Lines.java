package example;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;

public class Lines {
    @GET
    public String list() {
        return "handler-ran";
    }

    @POST
    @Granted("orders:write")
    public String add() {
        return "handler-ran";
    }
}
