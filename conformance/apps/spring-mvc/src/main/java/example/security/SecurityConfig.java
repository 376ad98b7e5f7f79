package example.security;

import static org.springframework.security.config.Customizer.withDefaults;

import jakarta.servlet.DispatcherType;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.expression.WebExpressionAuthorizationManager;

/** The chains are declared out of their order. JSR-250 annotations are not enabled. */
@Configuration
@EnableWebSecurity
@EnableMethodSecurity(securedEnabled = true)
public class SecurityConfig {
    private static final String[] PUBLIC_PAGES = {"/", "/about", "/catalog/**"};

    @Value("${shop.signup.open:false}")
    private boolean signupOpen;

    @Bean
    WebSecurityCustomizer ignoredPaths() {
        return web -> web.ignoring().requestMatchers("/assets/**");
    }

    /** This chain has no anyRequest rule, so it refuses whatever it does not name. */
    @Bean
    SecurityFilterChain pages(HttpSecurity http) throws Exception {
        return common(http)
                .authorizeHttpRequests(auth -> auth
                        .dispatcherTypeMatchers(DispatcherType.FORWARD, DispatcherType.ERROR).permitAll()
                        .requestMatchers(HttpMethod.GET, PUBLIC_PAGES).permitAll()
                        .requestMatchers("/catalog/**").hasRole(Roles.MANAGER)
                        .requestMatchers("/account/**", "/tools/**").authenticated()
                        .requestMatchers("/expressions/**", "/checks/**").permitAll())
                .formLogin(form -> form.loginPage("/signin").permitAll())
                .build();
    }

    @Bean
    @Order(20)
    SecurityFilterChain api(HttpSecurity http, AnonymousUrls anonymous, SecurityProperties properties)
            throws Exception {
        common(http)
                .securityMatcher("/api/**")
                .sessionManagement(session -> session.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .authorizeHttpRequests(auth -> {
                    anonymous.getUrls().forEach(url -> auth.requestMatchers(url).permitAll());
                    auth.requestMatchers(properties.getOpenPaths().toArray(new String[0])).permitAll();
                    if (signupOpen) {
                        auth.requestMatchers(HttpMethod.POST, "/api/signup").permitAll();
                    }
                    auth.requestMatchers(HttpMethod.DELETE, "/api/orders/**").hasRole(Roles.ADMIN)
                            .requestMatchers(HttpMethod.GET, "/api/orders/**").hasAnyAuthority("orders:read", "ROLE_MANAGER")
                            .requestMatchers("/api/orders/**").hasAuthority(Roles.ORDERS_WRITE)
                            // This rule comes too late to matter.
                            .requestMatchers("/api/orders/export").hasRole(Roles.ADMIN)
                            // Each of the next three rules covers only a part of a route.
                            .requestMatchers("/api/documents/secret").hasRole(Roles.ADMIN)
                            .requestMatchers("/api/pages/welcome").permitAll()
                            .requestMatchers("/api/files/private/**").denyAll()
                            // Another handler takes this path, so the rule does not open /api/users/{id}.
                            .requestMatchers(HttpMethod.GET, "/api/users/count").permitAll()
                            .requestMatchers("/api/users/*").hasAnyRole(Roles.ADMIN, Roles.MANAGER)
                            .requestMatchers(HttpMethod.POST, "/api/echo").hasRole(Roles.MANAGER)
                            .requestMatchers("/api/audit").access(new WebExpressionAuthorizationManager(
                                    "hasRole('MANAGER') and hasAuthority('orders:read')"))
                            // Rules do not include the context path, so this one matches nothing.
                            .requestMatchers("/shop/api/coupons/**").denyAll()
                            .anyRequest().authenticated();
                });
        return http.build();
    }

    @Bean
    @Order(10)
    SecurityFilterChain administration(HttpSecurity http) throws Exception {
        return common(http)
                .securityMatchers(paths -> paths.requestMatchers("/api/admin/**").requestMatchers("/console/**"))
                .authorizeHttpRequests(auth -> auth
                        .requestMatchers("/api/admin/shutdown").denyAll()
                        .anyRequest().hasAuthority(Roles.ADMIN_AUTHORITY))
                .build();
    }

    @Bean
    @Order(1)
    @ConditionalOnProperty(prefix = "shop.metrics", name = "open", havingValue = "true")
    SecurityFilterChain openMetrics(HttpSecurity http) throws Exception {
        return common(http)
                .securityMatcher("/api/admin/metrics")
                .authorizeHttpRequests(auth -> auth.anyRequest().permitAll())
                .build();
    }

    static HttpSecurity common(HttpSecurity http) throws Exception {
        return http.csrf(AbstractHttpConfigurer::disable).httpBasic(withDefaults());
    }
}
