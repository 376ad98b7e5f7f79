package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@SpringBootApplication
public class Application implements WebMvcConfigurer {
    /** The probe calls each route as it is written, so a final slash must not be another way in. */
    @Override
    public void configurePathMatch(PathMatchConfigurer paths) {
        paths.setUseTrailingSlashMatch(false);
    }

    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }
}
