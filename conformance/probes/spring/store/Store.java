package store;

import example.Member;
import example.Members;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.core.env.Environment;
import probe.Accounts;

/** Implements the store of users that an application declares. A token is the value of an HTTP Basic header. */
public class Store implements Members {
    private final Map<String, String[]> accounts;

    Store(Environment environment) {
        accounts = Accounts.authoritiesByName(environment);
    }

    @Override
    public Member findByToken(String token) {
        String name = new String(Base64.getDecoder().decode(token.substring("Basic ".length())), StandardCharsets.UTF_8).split(":")[0];
        Set<String> roles = new HashSet<>();
        Set<String> permissions = new HashSet<>();
        for (String authority : accounts.get(name)) {
            (authority.startsWith("ROLE_") ? roles : permissions).add(authority.replace("ROLE_", ""));
        }
        return new Member(name, roles, permissions);
    }
}
