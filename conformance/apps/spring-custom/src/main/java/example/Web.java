package example;

import java.util.List;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@Configuration
public class Web implements WebMvcConfigurer {
    @Bean
    FilterRegistrationBean<BackFilter> back() {
        FilterRegistrationBean<BackFilter> registration = new FilterRegistrationBean<>(new BackFilter());
        registration.addInitParameter("role", "ADMIN");
        registration.addInitParameter("open", "/back/login,/back/help");
        registration.addUrlPatterns("/back/*");
        return registration;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new GrantInterceptor()).addPathPatterns("/api/**").excludePathPatterns("/api/pages/welcome");
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(new MemberResolver());
    }
}
