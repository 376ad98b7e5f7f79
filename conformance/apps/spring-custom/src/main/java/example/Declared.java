package example;

public interface Declared {
    @Granted("orders:write")
    String declared();
}
