package example.service;

import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;

@Service
public class RefundService {
    @PreAuthorize("hasRole('MANAGER')")
    public String refund() {
        return "handler-ran";
    }

    /** A call on this object passes by the proxy, and so by the annotation. */
    public String refundQuickly() {
        return refund();
    }
}
