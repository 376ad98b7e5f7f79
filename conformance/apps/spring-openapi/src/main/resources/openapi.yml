openapi: 3.0.3
info:
  title: Parcels
  version: "1"
servers:
  - url: /
paths:
  /parcels:
    get:
      tags: [parcels]
      operationId: listParcels
      responses:
        "200": {$ref: "#/components/responses/Text"}
    post:
      tags: [parcels]
      operationId: create-parcel
      responses:
        "200": {$ref: "#/components/responses/Text"}
  /parcels/{parcelId}:
    parameters:
      - {name: parcelId, in: path, required: true, schema: {type: integer}}
    get:
      tags: [parcels]
      operationId: trackParcel
      # The generator enforces nothing that is said here.
      security:
        - basic: []
      responses:
        "200": {$ref: "#/components/responses/Text"}
    delete:
      tags: [parcels]
      operationId: deleteParcel
      responses:
        "200": {$ref: "#/components/responses/Text"}
  /depots:
    get:
      tags: [depots]
      operationId: listDepots
      responses:
        "200": {$ref: "#/components/responses/Text"}
  # No controller implements this interface, so it has no route.
  /couriers:
    get:
      tags: [couriers]
      operationId: listCouriers
      responses:
        "200": {$ref: "#/components/responses/Text"}
components:
  securitySchemes:
    basic: {type: http, scheme: basic}
  responses:
    Text:
      description: A line of text.
      content:
        text/plain:
          schema: {type: string}
