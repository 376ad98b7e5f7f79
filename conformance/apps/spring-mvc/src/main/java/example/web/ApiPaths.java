package example.web;

public interface ApiPaths {
    String API = "/api";
    String ORDERS = API + "/orders";
    String BY_ID = "/{id}";
}
