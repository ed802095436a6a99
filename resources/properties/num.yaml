description: The caption has a numeral whose value is not 1.
module: viscon.annotate.properties.num
parse: false
lexicons: { numerals: values, non_numerals: plain, classifiers: plain }
# Those that Recognizers-Text or text2num reads.
languages: [en, de, zh, ja, es, fr, pt, nl, it]
other_languages: true
needs_words: true
