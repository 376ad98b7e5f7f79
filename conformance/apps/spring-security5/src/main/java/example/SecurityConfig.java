package example;

import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.annotation.method.configuration.EnableGlobalMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.builders.WebSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configuration.WebSecurityConfigurerAdapter;

/** Unlike its successor, this annotation leaves the pre and post annotations off by default. */
@Configuration
@EnableWebSecurity
@EnableGlobalMethodSecurity(securedEnabled = true, jsr250Enabled = true)
public class SecurityConfig extends WebSecurityConfigurerAdapter {
    @Override
    public void configure(WebSecurity web) {
        web.ignoring().antMatchers("/covers/**");
    }

    /** There is no anyRequest rule, and authorizeRequests admits whatever it does not name. */
    @Override
    protected void configure(HttpSecurity http) throws Exception {
        http.csrf().disable()
                .authorizeRequests()
                .antMatchers(HttpMethod.GET, "/books", "/books/*").permitAll()
                .antMatchers(HttpMethod.DELETE, "/books/**").hasRole("ADMIN")
                .antMatchers("/books/**").hasAnyRole("ADMIN", "MANAGER")
                .antMatchers("/**/export").hasAuthority("orders:read")
                .mvcMatchers("/loans/{id}").access("hasRole('MANAGER') and hasAuthority('orders:write')")
                .regexMatchers("/fines/.*").fullyAuthenticated()
                // The rules are kept in a map, so the second of two equal matchers replaces the first.
                .antMatchers("/shelves").hasRole("ADMIN")
                .antMatchers("/shelves").authenticated()
                .and()
                .formLogin().loginPage("/signin").permitAll()
                .and()
                .httpBasic();
        http.authorizeRequests().antMatchers("/signin/**", "/members/**").authenticated();
    }

    @Configuration
    @Order(1)
    public static class AdminSecurityConfig extends WebSecurityConfigurerAdapter {
        @Override
        protected void configure(HttpSecurity http) throws Exception {
            http.antMatcher("/admin/**")
                    .csrf().disable()
                    .httpBasic().and()
                    .authorizeRequests().anyRequest().hasRole("ADMIN");
        }
    }
}
