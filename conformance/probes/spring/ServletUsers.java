package probe;

import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationCredentialsNotFoundException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** Supplies the accounts of a servlet application. */
@ControllerAdvice
public class ServletUsers {
    @Bean
    UserDetailsService probeUsers(Environment environment) {
        Map<String, String[]> accounts = Accounts.authoritiesByName(environment);
        return name -> User.withUsername(name).password(name).authorities(accounts.get(name)).build();
    }

    @Bean
    @SuppressWarnings("deprecation")
    PasswordEncoder probePasswords() {
        return NoOpPasswordEncoder.getInstance();
    }

    /**
     * On a request that passed through no filter chain, nothing translates a refusal by method
     * security. It would end as a 500, which the tests take for a broken handler.
     */
    @ExceptionHandler({AuthenticationCredentialsNotFoundException.class, AccessDeniedException.class})
    ResponseEntity<Void> refused() {
        return ResponseEntity.status(403).build();
    }
}
