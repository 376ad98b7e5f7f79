package example.security;

public final class Roles {
    public static final String ADMIN = "ADMIN";
    public static final String MANAGER = "MANAGER";
    public static final String ADMIN_AUTHORITY = "ROLE_" + ADMIN;
    public static final String ORDERS_WRITE = "orders:write";

    private Roles() {}
}
