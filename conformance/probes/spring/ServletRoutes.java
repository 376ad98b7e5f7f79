package probe;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.MethodParameter;
import org.springframework.core.env.Environment;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/**
 * Lists the routes of Spring MVC, and names in each answer the route that gave it. It uses no
 * servlet types, since their package differs between Boot 2 and Boot 3.
 */
@ControllerAdvice
public class ServletRoutes implements ResponseBodyAdvice<Object> {
    private final String contextPath;

    ServletRoutes(Environment environment) {
        contextPath = environment.getProperty("server.servlet.context-path", "");
    }

    @Bean
    Supplier<List<String>> probeRoutes(ApplicationContext context) {
        return () -> {
            List<String> routes = new ArrayList<>();
            for (var mapping : context.getBean(RequestMappingHandlerMapping.class).getHandlerMethods().keySet()) {
                var methods = mapping.getMethodsCondition().getMethods();
                for (String pattern : mapping.getPatternValues()) {
                    for (Object method : methods.isEmpty() ? List.of("ANY") : methods) {
                        routes.add(method + "\t" + contextPath + pattern);
                    }
                }
            }
            return routes;
        };
    }

    @Override
    public boolean supports(MethodParameter result, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public Object beforeBodyWrite(Object body, MethodParameter result, MediaType type,
            Class<? extends HttpMessageConverter<?>> converter, ServerHttpRequest request, ServerHttpResponse response) {
        Object pattern = RequestContextHolder.currentRequestAttributes()
                .getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST);
        response.getHeaders().set("X-Probe-Route", contextPath + pattern);
        return body;
    }
}
