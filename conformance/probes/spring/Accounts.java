package probe;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.env.Environment;

/** Reads the accounts that the test asked for, written as "name,authority,...;name,...". */
public final class Accounts {
    public static Map<String, String[]> authoritiesByName(Environment environment) {
        Map<String, String[]> accounts = new HashMap<>();
        for (String account : environment.getRequiredProperty("probe.accounts").split(";")) {
            String[] words = account.split(",");
            accounts.put(words[0], Arrays.copyOfRange(words, 1, words.length));
        }
        return accounts;
    }
}
