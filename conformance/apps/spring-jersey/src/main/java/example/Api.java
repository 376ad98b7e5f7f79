package example;

import jakarta.ws.rs.ApplicationPath;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.filter.RolesAllowedDynamicFeature;
import org.springframework.stereotype.Component;

@Component
@ApplicationPath("/api")
public class Api extends ResourceConfig {
    public Api() {
        register(SignInFilter.class);
        register(DeskFilter.class);
        register(GrantFeature.class);
        register(RolesAllowedDynamicFeature.class);
        registerClasses(Orders.class, Tags.class, Pages.class, Shut.class, Derived.class);
    }
}
