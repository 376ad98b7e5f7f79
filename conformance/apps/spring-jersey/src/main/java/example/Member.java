package example;

import java.util.Set;

public record Member(String name, Set<String> roles, Set<String> permissions) {}
