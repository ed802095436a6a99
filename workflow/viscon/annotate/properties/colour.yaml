# An example of a property that is only word lists.
title: Colour terms
description: The caption has a basic colour term, such as "red" or "black".
module: listed_words
lexicons: { colours: patterns }
needs_words: true
