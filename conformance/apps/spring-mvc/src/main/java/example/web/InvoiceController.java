package example.web;

import org.springframework.security.access.annotation.Secured;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class InvoiceController implements InvoiceApi {
    @Override
    public String show(long id) {
        return "handler-ran";
    }

    @Override
    public String cancel(long id) {
        return "handler-ran";
    }

    @Override
    @Secured({"ROLE_ADMIN", "ROLE_MANAGER"})
    public String replace(long id) {
        return "handler-ran";
    }
}
