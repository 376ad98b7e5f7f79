package example;

import example.api.DepotsApi;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.RestController;

@RestController
@PreAuthorize("hasRole('MANAGER')")
public class DepotController implements DepotsApi {
    @Override
    public ResponseEntity<String> listDepots() {
        return ResponseEntity.ok("handler-ran");
    }
}
