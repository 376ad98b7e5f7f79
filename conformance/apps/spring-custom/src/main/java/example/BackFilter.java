package example;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

public class BackFilter implements Filter {
    private String role;
    private List<String> open;

    @Override
    public void init(FilterConfig config) {
        role = config.getInitParameter("role");
        open = Arrays.asList(config.getInitParameter("open").split(","));
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain) throws IOException, ServletException {
        Member member = Visitors.current();
        if (open.contains(((HttpServletRequest) request).getRequestURI()) || member != null && member.roles().contains(role)) {
            chain.doFilter(request, response);
        } else {
            ((HttpServletResponse) response).sendError(403);
        }
    }
}
