version: 1
public: [GET /health]
authenticated: [GET /me]
roles:
  employee:
    allowed_endpoints:
      - GET /reports/{report_id}
      - DELETE /reports/{report_id}
  auditor:
    permissions: [rbac_admin]
    allowed_endpoints: [GET /reports]
    critical_deny: ["DELETE /reports/{report_id}"]
self_only:
  - GET /reports/{report_id}
  - DELETE /reports/{report_id}
