package example.clinic;

import java.util.List;
import org.springframework.security.access.annotation.Secured;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/api/pets")
public class PetController {
    @GetMapping
    public List<String> list() {
        return List.of("Rex");
    }

    @VetOnly
    @PutMapping("/{id}/record")
    public void updateRecord(@PathVariable long id) {}

    // A mistake on purpose: @Secured does nothing unless securedEnabled is set.
    @Secured("ROLE_ADMIN")
    @DeleteMapping("/{id}")
    public void delete(@PathVariable long id) {}
}
