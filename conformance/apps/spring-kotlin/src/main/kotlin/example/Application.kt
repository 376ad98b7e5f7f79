package example

import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.boot.runApplication

const val RAN = "handler-ran"

object Paths {
    const val ORDERS = "/orders"
    val open = arrayOf("/", "/help/**")
}

@SpringBootApplication
open class Application

fun main(args: Array<String>) {
    runApplication<Application>(*args)
}
