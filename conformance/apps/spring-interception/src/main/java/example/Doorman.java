package example;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

public class Doorman implements HandlerInterceptor {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Open {}

    @Retention(RetentionPolicy.RUNTIME)
    public @interface NeedsRole {
        String value();
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (!(handler instanceof HandlerMethod method) || method.hasMethodAnnotation(Open.class)) {
            return true;
        }
        NeedsRole needed = method.getMethodAnnotation(NeedsRole.class);
        if (request.getUserPrincipal() == null || needed != null && !request.isUserInRole(needed.value())) {
            response.setStatus(403);
            return false;
        }
        return true;
    }
}
