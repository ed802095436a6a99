properties: {}
