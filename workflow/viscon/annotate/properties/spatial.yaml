# An example of a property that is only word lists.
title: Spatial terms
description: The caption places one thing relative to another, as with "behind" or "next to".
module: listed_words
lexicons: { spatial: patterns }
needs_words: true
