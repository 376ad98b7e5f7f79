package example;

import org.springframework.stereotype.Service;

@Service
public class Ledger {
    @NeedsRole("ADMIN")
    public String read() {
        return "handler-ran";
    }

    public String readItself() {
        return read();
    }
}
