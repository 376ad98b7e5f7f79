package example.web;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("${shop.catalog-path:/products}")
public class CatalogController {
    @GetMapping
    public String list() {
        return "handler-ran";
    }

    @PostMapping
    public String add() {
        return "handler-ran";
    }

    @GetMapping("/")
    public String listWithSlash() {
        return "handler-ran";
    }

    @GetMapping(path = "${shop.search-path:search}")
    public String search() {
        return "handler-ran";
    }

    @RequestMapping("/{sku:[0-9]+}/stock")
    public String stock(@PathVariable String sku) {
        return "handler-ran";
    }
}
