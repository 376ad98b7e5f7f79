package example.service;

import org.springframework.security.access.annotation.Secured;
import org.springframework.stereotype.Service;

@Service
public class DatabaseLedger implements Ledger {
    @Override
    @Secured("ROLE_ADMIN")
    public String close() {
        return "handler-ran";
    }
}
