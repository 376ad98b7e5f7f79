package example.security;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Collects the paths of the handlers that are marked as anonymous. */
@Component
public class AnonymousUrls implements InitializingBean {
    private final ApplicationContext context;
    private final List<String> urls = new ArrayList<>();

    public AnonymousUrls(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void afterPropertiesSet() {
        Map<RequestMappingInfo, HandlerMethod> handlers =
                context.getBean(RequestMappingHandlerMapping.class).getHandlerMethods();
        handlers.forEach((mapping, handler) -> {
            if (handler.hasMethodAnnotation(Anonymous.class)
                    || AnnotationUtils.findAnnotation(handler.getBeanType(), Anonymous.class) != null) {
                for (String pattern : mapping.getPatternValues()) {
                    urls.add(pattern.replaceAll("\\{[^}]*\\}", "*"));
                }
            }
        });
    }

    public List<String> getUrls() {
        return urls;
    }
}
