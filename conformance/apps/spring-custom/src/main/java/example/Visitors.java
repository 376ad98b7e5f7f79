package example;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.server.ResponseStatusException;

/** Loads the caller, and refuses nobody. */
@Component
@Order(1)
public class Visitors extends OncePerRequestFilter {
    private static final ThreadLocal<Member> CURRENT = new ThreadLocal<>();

    @Autowired
    private Members members;

    static Member current() {
        return CURRENT.get();
    }

    static Member required() {
        if (current() == null) {
            throw new ResponseStatusException(HttpStatus.UNAUTHORIZED);
        }
        return current();
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String token = request.getHeader("Authorization");
        if (token != null) {
            CURRENT.set(members.findByToken(token));
        }
        try {
            chain.doFilter(request, response);
        } finally {
            CURRENT.remove();
        }
    }
}
