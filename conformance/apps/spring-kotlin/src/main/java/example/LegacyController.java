package example;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class LegacyController {
  public static final String ROOT = "/legacy";

  @GetMapping(ROOT + "/list")
  public String list() { return ApplicationKt.RAN; }

  @ForManagers
  @GetMapping(Paths.ORDERS + "/archive")
  public String archive() { return ApplicationKt.RAN; }
}
