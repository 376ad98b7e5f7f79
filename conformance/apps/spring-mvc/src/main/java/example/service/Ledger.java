package example.service;

public interface Ledger {
    String close();
}
