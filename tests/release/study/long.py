from viscon.annotate.interface import Label


def annotator(context):
    limit = context.options["words"]
    assert context.language == "en"

    def annotate(caption):
        if not any(token.upos == "VERB" for token in caption.tokens):
            return Label(None)
        words = caption.text.split()
        return Label(len(words) > limit, evidence=words[limit:])

    return annotate
