package example;

import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;

public class GrantFeature implements DynamicFeature {
    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
        Granted granted = resource.getResourceMethod().getAnnotation(Granted.class);
        if (granted != null) {
            context.register((ContainerRequestFilter) request -> {
                Member member = (Member) request.getProperty("member");
                if (member == null || !member.permissions().contains(granted.value())) {
                    request.abortWith(Response.status(403).build());
                }
            });
        }
    }
}
