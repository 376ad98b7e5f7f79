package example;

import java.util.Arrays;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.apache.shiro.web.filter.authz.AuthorizationFilter;

public class AnyRoleFilter extends AuthorizationFilter {
    @Override
    protected boolean isAccessAllowed(ServletRequest request, ServletResponse response, Object roles) {
        return Arrays.stream((String[]) roles).anyMatch(getSubject(request, response)::hasRole);
    }
}
