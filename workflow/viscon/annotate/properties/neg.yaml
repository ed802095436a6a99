title: Negation
description: The caption has a negation word, such as "not", "no" or "without".
module: neg
lexicons: { negation: patterns, negation_literal: patterns }
needs_words: true
