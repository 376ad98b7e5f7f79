package probe;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.glassfish.jersey.server.ExtendedUriInfo;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.model.Resource;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.uri.UriTemplate;
import org.springframework.boot.autoconfigure.jersey.ResourceConfigCustomizer;
import org.springframework.context.annotation.Bean;

/** Lists the routes of Jersey's model, and names in each answer the route that gave it. */
public class JerseyRoutes {
    @Bean
    Supplier<List<String>> probeRoutes(ResourceConfig application) {
        return () -> {
            List<String> routes = new ArrayList<>();
            for (Class<?> type : application.getClasses()) {
                if (Resource.getPath(type) != null) {
                    Resource root = Resource.from(type);
                    list(root, join(base(application), root.getPath()), routes);
                }
            }
            return routes;
        };
    }

    @Bean
    ResourceConfigCustomizer probeAnswers() {
        return application -> application.property("jersey.config.server.response.setStatusOverSendError", true)
                .register((ContainerResponseFilter) (request, response) -> {
                    String route = "";
                    for (UriTemplate template : ((ExtendedUriInfo) request.getUriInfo()).getMatchedTemplates()) {
                        route = join(template.getTemplate(), route);
                    }
                    response.getHeaders().putSingle("X-Probe-Route", join(base(application), route));
                });
    }

    private static void list(Resource resource, String path, List<String> routes) {
        for (ResourceMethod method : resource.getResourceMethods()) {
            routes.add(method.getHttpMethod() + "\t" + path);
        }
        if (resource.getResourceLocator() != null) {
            list(Resource.from(resource.getResourceLocator().getInvocable().getRawResponseType()), path, routes);
        }
        for (Resource child : resource.getChildResources()) {
            list(child, join(path, child.getPath()), routes);
        }
    }

    private static String base(ResourceConfig application) {
        return application.getClass().getAnnotation(ApplicationPath.class).value();
    }

    private static String join(String start, String rest) {
        return ("/" + start + "/" + rest).replaceAll("/+", "/").replaceAll("/$", "");
    }
}
