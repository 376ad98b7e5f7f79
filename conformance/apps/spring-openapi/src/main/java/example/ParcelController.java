package example;

import example.api.ParcelsApi;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api")
public class ParcelController implements ParcelsApi {
    @Override
    public ResponseEntity<String> listParcels() {
        return ResponseEntity.ok("handler-ran");
    }

    @Override
    @PreAuthorize("hasAuthority('orders:write')")
    public ResponseEntity<String> createParcel() {
        return ResponseEntity.ok("handler-ran");
    }

    @Override
    public ResponseEntity<String> trackParcel(Integer parcelId) {
        return ResponseEntity.ok("handler-ran");
    }

    @Override
    @PreAuthorize("hasRole('ADMIN')")
    public ResponseEntity<String> deleteParcel(Integer parcelId) {
        return ResponseEntity.ok("handler-ran");
    }
}
