package example.web;

import example.security.Anonymous;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@Anonymous
@RestController
@RequestMapping({"/api/captcha", "/api/v2/captcha"})
public class CaptchaController {
    @GetMapping({"/image", "/audio"})
    public String challenge() {
        return "handler-ran";
    }
}
