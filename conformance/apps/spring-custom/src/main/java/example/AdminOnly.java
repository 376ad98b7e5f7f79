package example;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Nothing reads this. */
@Retention(RetentionPolicy.RUNTIME)
public @interface AdminOnly {}
