package example.security;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

@Configuration
public class ToolsSecurityConfig {
    /** A chain with no rules lets every request through. */
    @Bean
    @Order(5)
    @Profile("dev")
    SecurityFilterChain openTools(HttpSecurity http) throws Exception {
        return SecurityConfig.common(http).securityMatcher("/tools/**").build();
    }

    @Bean
    @Order(5)
    @Profile("!dev")
    SecurityFilterChain closedTools(HttpSecurity http) throws Exception {
        return SecurityConfig.common(http)
                .securityMatcher("/tools/**")
                .authorizeHttpRequests(auth -> auth.anyRequest().hasRole(Roles.ADMIN))
                .build();
    }
}
