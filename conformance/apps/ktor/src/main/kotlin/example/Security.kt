package example

import com.auth0.jwt.JWT
import com.auth0.jwt.algorithms.Algorithm
import io.ktor.http.HttpStatusCode
import io.ktor.http.auth.HttpAuthHeader
import io.ktor.server.application.*
import io.ktor.server.auth.*
import io.ktor.server.auth.jwt.*
import io.ktor.server.request.path
import io.ktor.server.response.*
import io.ktor.server.routing.*

data class Account(val name: String, val password: String, val roles: List<String>) {
    val curates get() = "editor" in roles || "admin" in roles
}

object Accounts {
    val byName = java.util.concurrent.ConcurrentHashMap<String, Account>()
}

val signature: Algorithm = Algorithm.HMAC256("only-for-tests")

const val TOKEN = "token"

fun Application.configureSecurity() {
    install(Authentication) {
        basic {
            validate { sent -> Accounts.byName[sent.name]?.takeIf { it.password == sent.password } }
        }
        basic("lenient") {
            skipWhen { call -> call.request.path().endsWith("/preview") }
            validate { sent -> Accounts.byName[sent.name]?.takeIf { it.password == sent.password } }
        }
        tokens(TOKEN) { true }
        tokens("admin-token") { "admin" in it }
    }
}

private fun AuthenticationConfig.tokens(name: String, fits: (List<String>) -> Boolean) = jwt(name) {
    authHeader { call -> call.request.headers["X-Token"]?.let { HttpAuthHeader.Single("Bearer", it) } }
    verifier(JWT.require(signature).build())
    validate { credential ->
        if (fits(credential.payload.getClaim("roles").asList(String::class.java))) JWTPrincipal(credential.payload) else null
    }
}

class RankConfig {
    var needed: Set<String> = emptySet()
}

val RankCheck = createRouteScopedPlugin("Ranks", ::RankConfig) {
    val needed = pluginConfig.needed
    on(AuthenticationChecked) { call ->
        val held = call.principal<Account>()?.roles ?: emptyList()
        if (needed.none { it in held }) call.respond(HttpStatusCode.Forbidden)
    }
}

class Transparent : RouteSelector() {
    override suspend fun evaluate(context: RoutingResolveContext, segmentIndex: Int) = RouteSelectorEvaluation.Transparent
}

fun Route.withRank(vararg roles: String, build: Route.() -> Unit) = createChild(Transparent()).apply {
    install(RankCheck) { needed = roles.toSet() }
    build()
}

class Refused : RuntimeException()

val ApplicationCall.account: Account get() = principal<Account>() ?: throw Refused()

suspend fun RoutingContext.asCurator(block: suspend () -> Unit) {
    if (!call.account.curates) return call.respond(HttpStatusCode.Forbidden)
    block()
}
