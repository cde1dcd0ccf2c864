- type: function
  name: search
  strict: true
  parameters:
    type: object
    properties:
      query: { type: string }
    required: [query]
- type: function
  name: fetch
  strict: true
  parameters:
    type: object
    properties:
      address: { type: string, format: uri }
    required: [address]
