package example.web;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/suppliers")
public class SupplierController extends CrudController {
    /** The override inherits both the mapping and the guard. */
    @Override
    public String create() {
        return "handler-ran";
    }

    @Override
    @PreAuthorize("hasRole('ADMIN')")
    public String delete(long id) {
        return "handler-ran";
    }
}
