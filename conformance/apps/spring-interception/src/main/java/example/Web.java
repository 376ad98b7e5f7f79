package example;

import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Spring Security only signs callers in here; the application's own code decides the rest. */
@Configuration
public class Web implements WebMvcConfigurer {
    @Bean
    SecurityFilterChain chain(HttpSecurity http) throws Exception {
        return http.csrf(csrf -> csrf.disable())
            .httpBasic(Customizer.withDefaults())
            .addFilterAfter(new RoleFilter("/chained/", "MANAGER"), AuthorizationFilter.class)
            .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
            .build();
    }

    @Bean
    FilterRegistrationBean<RoleFilter> back() {
        FilterRegistrationBean<RoleFilter> registration = new FilterRegistrationBean<>(new RoleFilter("/", "ADMIN"));
        registration.addUrlPatterns("/back/*");
        return registration;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Doorman()).addPathPatterns("/api/**").excludePathPatterns("/api/login", "/api/pages/welcome");
    }
}
