package example;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.authorization.AuthorityAuthorizationManager;
import org.springframework.security.authorization.AuthorizationManagers;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;

/** Only the JSR-250 family is enabled, and no chain matches paths outside /tickets and /queues. */
@Configuration
@EnableMethodSecurity(prePostEnabled = false, jsr250Enabled = true)
public class SecurityConfig {
    @Bean
    @Order(1)
    SecurityFilterChain tickets(HttpSecurity http) {
        PathPatternRequestMatcher.Builder paths = PathPatternRequestMatcher.withDefaults();
        return http.securityMatcher("/tickets/**")
                .csrf(csrf -> csrf.disable())
                .httpBasic(Customizer.withDefaults())
                .authorizeHttpRequests(auth -> auth
                        .requestMatchers(paths.matcher(HttpMethod.GET, "/tickets")).permitAll()
                        .requestMatchers(HttpMethod.DELETE).hasAllRoles("ADMIN", "MANAGER")
                        .requestMatchers(PathPatternRequestMatcher.pathPattern("/tickets/{id}/notes/{*rest}"))
                        .hasAuthority("orders:read")
                        .requestMatchers("/tickets/*/close").access(AuthorizationManagers.anyOf(
                                AuthorityAuthorizationManager.hasRole("MANAGER"),
                                AuthorityAuthorizationManager.hasAuthority("orders:write")))
                        .anyRequest().authenticated())
                .build();
    }

    @Bean
    @Order(2)
    SecurityFilterChain queues(HttpSecurity http) {
        return http.securityMatcher("/queues/**")
                .csrf(csrf -> csrf.disable())
                .httpBasic(Customizer.withDefaults())
                .authorizeHttpRequests(auth -> auth.requestMatchers("/queues", "/queues/*").permitAll())
                .build();
    }
}
