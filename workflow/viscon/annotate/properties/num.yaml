title: Numerals
description: The caption has a numeral whose value is not 1.
module: num
lexicons: { numerals: values, non_numerals: plain }
needs_words: true
