name: Turkish
stanza: default
