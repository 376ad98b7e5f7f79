package example;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

public class GrantInterceptor implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (!(handler instanceof HandlerMethod method) || method.getMethod().isAnnotationPresent(Unguarded.class)) {
            return true;
        }
        Granted granted = method.getMethod().getAnnotation(Granted.class);
        Member member = Visitors.current();
        if (member == null || granted != null && !member.permissions().containsAll(List.of(granted.value()))) {
            response.setStatus(403);
            return false;
        }
        return true;
    }
}
