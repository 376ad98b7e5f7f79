package probe;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Lists the routes of WebFlux, and names in each answer the route that gave it. */
public class ReactiveRoutes {
    private final String basePath;

    ReactiveRoutes(Environment environment) {
        basePath = environment.getProperty("spring.webflux.base-path", "");
    }

    @Bean
    Supplier<List<String>> probeRoutes(ApplicationContext context) {
        return () -> {
            List<String> routes = new ArrayList<>();
            for (var mapping : context.getBean(RequestMappingHandlerMapping.class).getHandlerMethods().keySet()) {
                var methods = mapping.getMethodsCondition().getMethods();
                for (var pattern : mapping.getPatternsCondition().getPatterns()) {
                    for (Object method : methods.isEmpty() ? List.of("ANY") : methods) {
                        routes.add(method + "\t" + basePath + pattern);
                    }
                }
            }
            return routes;
        };
    }

    @Bean
    WebFilter probeRouteHeader() {
        return (exchange, chain) -> {
            exchange.getResponse().beforeCommit(() -> Mono.fromRunnable(() -> {
                Object pattern = exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
                exchange.getResponse().getHeaders().set("X-Probe-Route", basePath + pattern);
            }));
            return chain.filter(exchange);
        };
    }
}
