version: 1
roles:
  employee:
    allowed_endpoints: ["GET /reports/{id}"]
self_only: ["GET /reports/{id}"]
