shop:
  security:
    open-paths:
      - /api/status
      - /api/diagnostics
