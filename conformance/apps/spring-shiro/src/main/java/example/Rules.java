package example;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.shiro.realm.Realm;
import org.apache.shiro.spring.security.interceptor.AuthorizationAttributeSourceAdvisor;
import org.apache.shiro.spring.web.ShiroFilterFactoryBean;
import org.apache.shiro.web.mgt.DefaultWebSecurityManager;
import org.springframework.aop.framework.autoproxy.DefaultAdvisorAutoProxyCreator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
public class Rules {
    @Bean
    DefaultWebSecurityManager securityManager(Realm realm) {
        return new DefaultWebSecurityManager(realm);
    }

    @Bean
    ShiroFilterFactoryBean chains(DefaultWebSecurityManager manager) {
        ShiroFilterFactoryBean chains = new ShiroFilterFactoryBean();
        chains.setSecurityManager(manager);
        chains.setLoginUrl("/login");
        chains.getFilters().put("anyOf", new AnyRoleFilter());
        Map<String, String> rules = new LinkedHashMap<>();
        rules.put("/login", "authc");
        rules.put("/pages/welcome", "anon");
        rules.put("/admin/**", "authcBasic, roles[ADMIN, MANAGER]");
        rules.put("/admin/late", "anon");
        rules.put("/staff/**", "authcBasic, anyOf[ADMIN,MANAGER]");
        rules.put("/orders", "authcBasic, perms[\"orders:read\"]");
        rules.put("/news", "authcBasic[POST,DELETE]");
        rules.put("/marked/**", "authcBasic");
        rules.put("/pages/**", "authcBasic");
        chains.setFilterChainDefinitionMap(rules);
        return chains;
    }

    @Bean
    AuthorizationAttributeSourceAdvisor advisor() {
        return new AuthorizationAttributeSourceAdvisor();
    }

    @Bean
    static DefaultAdvisorAutoProxyCreator proxies() {
        DefaultAdvisorAutoProxyCreator creator = new DefaultAdvisorAutoProxyCreator();
        creator.setProxyTargetClass(true);
        return creator;
    }
}
