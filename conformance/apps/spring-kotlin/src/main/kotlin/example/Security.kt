package example

import jakarta.servlet.http.HttpServletRequest
import jakarta.servlet.http.HttpServletResponse
import org.springframework.beans.factory.annotation.Value
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.core.annotation.Order
import org.springframework.http.HttpMethod
import org.springframework.http.HttpMethod.DELETE
import org.springframework.security.access.prepost.PreAuthorize
import org.springframework.security.authorization.AuthorizationDecision
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity
import org.springframework.security.config.annotation.web.builders.HttpSecurity
import org.springframework.security.config.annotation.web.invoke
import org.springframework.security.core.Authentication
import org.springframework.security.web.SecurityFilterChain
import org.springframework.stereotype.Component
import org.springframework.web.method.HandlerMethod
import org.springframework.web.servlet.HandlerInterceptor
import org.springframework.web.servlet.config.annotation.InterceptorRegistry
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer

enum class Rank { ADMIN, MANAGER }

@Configuration
@EnableMethodSecurity(securedEnabled = true)
open class Security(@param:Value("\${shop.preview:false}") private val preview: Boolean) {
    @Bean
    @Order(1)
    open fun internal(http: HttpSecurity) = http
        .securityMatcher("/internal/**")
        .csrf { it.disable() }
        .httpBasic { }
        .authorizeHttpRequests {
            it.requestMatchers(HttpMethod.GET, "/internal/status").permitAll()
            it.anyRequest().hasRole(Rank.ADMIN.name)
        }
        .build()

    @Bean
    open fun site(http: HttpSecurity): SecurityFilterChain {
        http {
            csrf { disable() }
            httpBasic { }
            authorizeHttpRequests {
                Paths.open.forEach { authorize(it, permitAll) }
                authorize("/error", permitAll)
                if (preview) authorize("/preview", permitAll)
                authorize(DELETE, "${Paths.ORDERS}/**", hasRole("ADMIN"))
                authorize("${LegacyController.ROOT}/**", hasAnyAuthority("orders:read", "orders:write"))
                authorize(pattern = "/closed", access = denyAll)
                authorize("/custom") { caller, _ -> AuthorizationDecision(caller.get().holds("orders:write")) }
                authorize(anyRequest, authenticated)
            }
        }
        return http.build()
    }
}

fun Authentication.holds(authority: String) = authorities.any { it.authority == authority }

@Target(AnnotationTarget.FUNCTION, AnnotationTarget.CLASS)
@PreAuthorize("hasRole('MANAGER')")
annotation class ForManagers

@Component("rights")
class Rights {
    fun mayRefund(caller: Authentication): Boolean = !caller.name.isEmpty() && caller.holds("ROLE_ADMIN") || caller.holds("orders:write")
}

@Target(AnnotationTarget.FUNCTION)
annotation class Needs(vararg val ranks: Rank)

object RankInterceptor : HandlerInterceptor {
    override fun preHandle(request: HttpServletRequest, response: HttpServletResponse, handler: Any): Boolean {
        val needs = (handler as? HandlerMethod)?.getMethodAnnotation(Needs::class.java) ?: return true
        if (needs.ranks.any { request.isUserInRole(it.name) }) return true
        response.status = 403
        return false
    }
}

@Configuration
open class Web : WebMvcConfigurer {
    override fun addInterceptors(registry: InterceptorRegistry) {
        registry.addInterceptor(RankInterceptor).addPathPatterns("/**")
    }
}
