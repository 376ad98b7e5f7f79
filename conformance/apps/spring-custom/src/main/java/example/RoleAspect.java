package example;

import java.util.Arrays;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.aspectj.lang.annotation.Pointcut;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

@Aspect
@Component
public class RoleAspect {
    @Pointcut("@annotation(needed)")
    void marked(NeedsRole needed) {}

    @Around("marked(needed)")
    Object check(ProceedingJoinPoint point, NeedsRole needed) throws Throwable {
        Member member = Visitors.required();
        return Arrays.stream(needed.value()).anyMatch(member.roles()::contains) ? point.proceed() : "request-refused";
    }

    @Before("execution(public * example..Report*.*(..)) && !execution(* *.index())")
    void managers() {
        if (!Visitors.required().roles().contains("MANAGER")) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN);
        }
    }
}
