name: Ukrainian
stanza: default
