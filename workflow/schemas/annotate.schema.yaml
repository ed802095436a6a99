properties:
  properties: {type: array, default: [num, neg, pass, tran, verb]}
