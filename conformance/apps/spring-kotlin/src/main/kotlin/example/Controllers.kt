package example

import org.springframework.http.HttpStatus
import org.springframework.security.access.annotation.Secured
import org.springframework.security.access.prepost.PreAuthorize as Allow
import org.springframework.security.core.Authentication
import org.springframework.web.bind.annotation.*
import org.springframework.web.server.ResponseStatusException

@RestController
class PageController {
    @GetMapping("/", "/help/faq")
    fun home() = RAN

    @GetMapping(value = ["/preview", "/closed", "/custom"])
    fun other() = RAN

    @RequestMapping(path = ["/internal/status"], method = [RequestMethod.GET, RequestMethod.POST])
    fun status() = RAN
}

interface OrderApi {
    @GetMapping("/{id}")
    @Allow("hasAuthority('orders:read')")
    fun show(@PathVariable("id") id: Long): String
}

@RestController
@RequestMapping(Paths.ORDERS)
open class OrderController(private val rights: Rights) : OrderApi {
    override fun show(id: Long) = RAN

    @GetMapping
    open fun list() = RAN

    @PostMapping
    @ForManagers
    open fun create() = RAN

    @DeleteMapping("/{id}")
    open fun remove() = RAN

    @PutMapping("/{id}")
    @Secured(ADMIN, "ROLE_MANAGER")
    open fun replace() = RAN

    @PostMapping("/{id}/refund")
    @Allow("@rights.mayRefund(authentication)")
    open fun refund() = RAN

    @PostMapping("/{id}/ship")
    @Needs(Rank.MANAGER, Rank.ADMIN)
    open fun ship() = RAN

    @PostMapping("/{id}/cancel")
    open fun cancel(caller: Authentication): String {
        caller.takeIf { rights.mayRefund(it) } ?: throw ResponseStatusException(HttpStatus.FORBIDDEN)
        return RAN
    }

    // The build has no plugin that opens this, so the proxy cannot guard it.
    @PostMapping("/{id}/copy")
    @ForManagers
    fun copy() = RAN

    companion object {
        const val ADMIN = "ROLE_ADMIN"
    }
}
