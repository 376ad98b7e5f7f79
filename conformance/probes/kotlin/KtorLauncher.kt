package probe

import com.auth0.jwt.JWT
import com.fasterxml.jackson.databind.ObjectMapper
import example.Account
import example.Accounts
import example.module
import example.signature
import io.ktor.server.application.plugin
import io.ktor.server.cio.CIO
import io.ktor.server.engine.embeddedServer
import io.ktor.server.response.header
import io.ktor.server.routing.HttpMethodRouteSelector
import io.ktor.server.routing.PathSegmentConstantRouteSelector
import io.ktor.server.routing.PathSegmentParameterRouteSelector
import io.ktor.server.routing.RoutingNode
import io.ktor.server.routing.RoutingRoot
import io.ktor.server.routing.getAllRoutes
import java.util.Base64
import kotlin.system.exitProcess
import kotlinx.coroutines.runBlocking

private fun selectors(node: RoutingNode): List<Any?> = generateSequence(node) { it.parent }.map { it.selector }.toList().reversed()

private fun template(node: RoutingNode): String =
    selectors(node).filter { it is PathSegmentConstantRouteSelector || it is PathSegmentParameterRouteSelector }.joinToString("/", "/")

/** Serves the Ktor application. Each identity sends a password and a token. */
fun main() {
    for (identity in ObjectMapper().readTree(readln()).filter { it["SignedIn"].asBoolean() }) {
        val name = identity["Name"].asText()
        val roles = identity["Roles"].map { it.asText() }
        Accounts.byName[name] = Account(name, name, roles)
        println("header\t$name\tAuthorization\tBasic ${Base64.getEncoder().encodeToString("$name:$name".toByteArray())}")
        println("header\t$name\tX-Token\t${JWT.create().withSubject(name).withClaim("roles", roles).sign(signature)}")
    }
    val server = embeddedServer(CIO, host = "127.0.0.1", port = 0) {
        module()
        monitor.subscribe(RoutingRoot.RoutingCallStarted) { it.response.header("X-Probe-Route", template(it.route)) }
        for (node in plugin(RoutingRoot).getAllRoutes()) {
            val method = selectors(node).filterIsInstance<HttpMethodRouteSelector>().lastOrNull()?.method?.value ?: "ANY"
            println("route\t$method\t${template(node)}")
        }
    }.start()
    println("ready\t${runBlocking { server.engine.resolvedConnectors() }.first().port}")
    readlnOrNull()
    exitProcess(0)
}
