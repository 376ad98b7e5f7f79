server:
  servlet:
    context-path: /shop
shop:
  catalog-path: /catalog
  security:
    open-paths:
      - /api/status
      - /api/help/**
