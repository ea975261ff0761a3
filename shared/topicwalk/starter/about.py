"""What the starter pack's manifest says about it."""

ROOT = "Main topic classifications"
SOURCE = "topicwalk's starter tables"
NOTES = (
    "This pack is not a Wikipedia export. A language model wrote its category graph, aliases and "
    "terms, in Wikipedia's style.",
    "The categories of articles and words are model-labelled (all-mpnet-base-v2, "
    "all-MiniLM-L6-v2, GPT-2 and SmolLM2). Link counts are scaled up from a sample, or estimated.",
    "Article titles and links come from English Wikipedia, by its contributors (CC BY-SA 4.0), "
    "and from DBpedia (CC BY-SA 3.0). Some 600 well-known names are model-written.",
    "The vocabulary draws on WordNet 3.0 (copyright 2006 Princeton University, WordNet licence) "
    "and on wordfreq by Robyn Speer (data CC BY-SA 4.0).",
    "The glossaries of 41 more languages are model-labelled (LaBSE), with model-written "
    "corrections. Their accuracy on the sentences of SIB-200: "
    "ar 0.71, de 0.70, es 0.73, fr 0.74, hi 0.73, id 0.74, it 0.72, ja 0.74, "
    "ko 0.71, nl 0.72, pl 0.72, pt 0.73, ru 0.73, tr 0.72, zh 0.76. Not measured for the others.",
    "The tables are shared under CC BY-SA 4.0.",
)
