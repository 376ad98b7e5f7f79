package probe;

import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import reactor.core.publisher.Mono;

/** Supplies the accounts of a WebFlux application. */
public class ReactiveUsers {
    @Bean
    ReactiveUserDetailsService probeUsers(Environment environment) {
        Map<String, String[]> accounts = Accounts.authoritiesByName(environment);
        return name -> Mono.just(
                User.withUsername(name).password("{noop}" + name).authorities(accounts.get(name)).build());
    }
}
