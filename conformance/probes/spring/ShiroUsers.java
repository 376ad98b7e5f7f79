package probe;

import java.util.Map;
import org.apache.shiro.authz.SimpleAuthorizationInfo;
import org.apache.shiro.realm.SimpleAccountRealm;
import org.apache.shiro.subject.PrincipalCollection;
import org.springframework.core.env.Environment;

/** Supplies the accounts of an application that uses Shiro. */
public class ShiroUsers extends SimpleAccountRealm {
    private final Map<String, String[]> accounts;

    ShiroUsers(Environment environment) {
        accounts = Accounts.authoritiesByName(environment);
        accounts.keySet().forEach(name -> addAccount(name, name));
    }

    @Override
    protected SimpleAuthorizationInfo doGetAuthorizationInfo(PrincipalCollection principals) {
        SimpleAuthorizationInfo info = new SimpleAuthorizationInfo();
        for (String authority : accounts.get(getUsername(principals))) {
            if (authority.startsWith("ROLE_")) {
                info.addRole(authority.substring("ROLE_".length()));
            } else {
                info.addStringPermission(authority);
            }
        }
        return info;
    }
}
