package example;

/** The users are kept elsewhere, as they would be by a generated repository. */
public interface Members {
    Member findByToken(String token);
}
