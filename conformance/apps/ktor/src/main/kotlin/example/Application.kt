package example

import io.ktor.http.HttpMethod
import io.ktor.http.HttpStatusCode
import io.ktor.server.application.*
import io.ktor.server.auth.*
import io.ktor.server.auth.jwt.JWTPrincipal
import io.ktor.server.response.*
import io.ktor.server.routing.*

private const val RAN = "handler-ran"

fun Application.module() {
    configureSecurity()
    routing {
        get("/") { call.respondText(RAN) }
        route("/ping") { handle { call.respondText(RAN) } }
        authenticate(optional = true) {
            get("/feed") { call.respondText(RAN) }
            get("/feed/mine") {
                call.principal<Account>() ?: return@get call.respond(HttpStatusCode.Unauthorized)
                call.respondText(RAN)
            }
        }
        authenticate("lenient") {
            listOf("preview", "full").forEach { kind -> get("/reports/$kind") { call.respondText(RAN) } }
        }
        authenticate { NoteRoutes().apply { register() } }
        api()
    }
}

class NoteRoutes {
    private val base = "notes"

    fun Route.register() = route(base) {
        get { call.respondText(RAN) }
        post { asCurator { call.respondText(RAN) } }
        withRank("editor", "admin") {
            put("{id}") { call.respondText(RAN) }
            withRank("admin") { delete("{id}") { call.respondText(RAN) } }
        }
        route("{id}/pin", HttpMethod.Patch) {
            handle {
                when {
                    "admin" !in call.account.roles -> call.respond(HttpStatusCode.Forbidden)
                    else -> call.respondText(RAN)
                }
            }
        }
        post("{id}/share") {
            call.account.let { if (!it.curates) return@post call.respond(HttpStatusCode.Forbidden) }
            call.respondText(RAN)
        }
    }
}

fun Route.api() = route("/api") {
    authenticate(TOKEN) {
        get("/me") { call.respondText(RAN) }
        get("/drafts") {
            val roles = call.principal<JWTPrincipal>()!!.payload.getClaim("roles").asList(String::class.java)
            if ("editor" in roles) call.respondText(RAN) else call.respondText("no", status = HttpStatusCode.Forbidden)
        }
        authenticate(TOKEN, optional = true) { get("/still-closed") { call.respondText(RAN) } }
        // Nested providers are alternatives, unless they are required.
        authenticate("admin-token") { get("/either") { call.respondText(RAN) } }
        authenticate("admin-token", strategy = AuthenticationStrategy.Required) { get("/both") { call.respondText(RAN) } }
    }
    authenticate("admin-token") { post("/purge") { call.respondText(RAN) } }
}
