package example;

import jakarta.annotation.security.RolesAllowed;

public class Tags implements Tagging {
    @Override
    public String list() {
        return "handler-ran";
    }

    @Override
    public String add() {
        return "handler-ran";
    }

    @Override
    public String drop() {
        return "handler-ran";
    }

    @Override
    public String granted() {
        return "handler-ran";
    }

    @Override
    @RolesAllowed("ADMIN")
    public String own() {
        return "handler-ran";
    }
}
