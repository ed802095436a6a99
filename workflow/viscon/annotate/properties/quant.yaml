title: Quantifiers
description: The caption has a vague quantifier, such as "some", "several" or "many".
module: quant
lexicons: { quantifiers: patterns, quantifiers_literal: patterns, classifiers: plain }
needs_words: true
