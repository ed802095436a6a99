name: Russian
stanza: default
