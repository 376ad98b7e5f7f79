package example;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers;

@Configuration
@EnableWebFluxSecurity
@EnableReactiveMethodSecurity
public class SecurityConfig {
    /** There is no anyExchange rule, so the chain refuses whatever it does not name. */
    @Bean
    @Order(2)
    SecurityWebFilterChain site(ServerHttpSecurity http) {
        return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
                .httpBasic(Customizer.withDefaults())
                .authorizeExchange(exchanges -> exchanges
                        .pathMatchers(HttpMethod.GET, "/posts", "/posts/*").permitAll()
                        .pathMatchers(HttpMethod.DELETE, "/posts/**").hasRole("ADMIN")
                        .pathMatchers("/posts/*/drafts").hasAnyAuthority("orders:read", "ROLE_MANAGER")
                        .pathMatchers("/documents/secret").denyAll()
                        .pathMatchers("/posts/**", "/documents/**").authenticated())
                .build();
    }

    @Bean
    @Order(1)
    SecurityWebFilterChain moderation(ServerHttpSecurity http) {
        return http.securityMatcher(ServerWebExchangeMatchers.pathMatchers("/moderation/**"))
                .csrf(ServerHttpSecurity.CsrfSpec::disable)
                .httpBasic(Customizer.withDefaults())
                .authorizeExchange(exchanges -> exchanges.anyExchange().hasRole("MANAGER"))
                .build();
    }
}
