"""The explanations behind `{% term %}`, each in words for someone who is not a statistician."""

GLOSSARY = {
    "bits per token": "How surprised a chain is by the average token. Lower is a better fit, and each "
    "bit saved means that the chain found the token twice as likely.",
    "calibrated": "Checked against texts whose authors are known, so that of all the verdicts given at "
    "90%, about nine in ten are right.",
    "candidate": "An author who might have written the questioned text, and whose known texts you have.",
    "chain": "A Markov model of one author: a table of what tends to come next after each short run of "
    "words or characters.",
    "comparison": "A questioned text held against candidates, to see whose writing it most resembles.",
    "corpus": "A collection of authors and their texts.",
    "held-out": "Text that is set aside during training and used afterwards as a fair test.",
    "job": "Slow work, such as reading or training, which carries on if you leave the page.",
    "log-likelihood": "How probable a chain finds the whole text, as a power of two. It is negative, and "
    "closer to zero is a better fit.",
    "order": "How many earlier tokens the next one depends on. Order 2 looks at two, and is also called a "
    "trigram model.",
    "perplexity": "The number of equally likely tokens that the chain seems to be choosing among at each "
    "step. Lower is a better fit.",
    "questioned text": "The text whose author is in doubt.",
    "seed": "The number that fixes the random choices. The same seed and settings give the same text.",
    "smoothing": "How a chain keeps some probability for sequences that it has never seen, so that one new "
    "phrase does not make a text impossible.",
    "stationary distribution": "The share of its time that a chain spends in each state in the long run.",
    "temperature": "How adventurous the choices are. Below 1 favours the likeliest words; above 1 gives "
    "rare ones more of a chance.",
    "token": "One step of a chain: a word or punctuation mark, or a single character.",
    "unit": "What a chain counts as one token: a word, a character, or whatever stands between spaces.",
    "cllr": "The cost of the likelihood ratios in the self-test. 0 is perfect, and 1 is no better than "
    "saying nothing.",
    "cosine delta": "A standard distance in stylometry, between how often two texts use the commonest "
    "words. Lower is nearer.",
    "likelihood ratio": "How many times more probable this evidence is if the suspect wrote the text "
    "than if someone like the reference authors did. 1 to 1 favours neither.",
    "posterior": "The probability by Bayes’ rule: each candidate’s prior times their likelihood, as a share "
    "of the total.",
    "prior": "How likely a candidate is before the text is read, as a weight against the others: 2 is twice "
    "as likely as 1.",
    "self-test": "Publius hides known works from itself in turn, and guesses who wrote passages of them. "
    "Its probabilities come from how often it was right.",
    "rolling window": "A stretch of fixed length that slides along the text and is scored at each step. A "
    "short one shows more detail and more noise. It does not affect the hand-overs.",
    "hidden markov model": "A hidden Markov model treats the author as a state that seldom changes, and "
    "weighs every way of dividing the text. A hand-over is marked only if it fits the style far better "
    "than one author does.",
    "verbal scale": "Fixed words for ranges of the likelihood ratio, as forensic reports use them.",
}
