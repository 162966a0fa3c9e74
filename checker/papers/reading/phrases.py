"""How papers say what a symbol is.

BEFORE_ patterns meet the end of the words before a formula, and AFTER_ ones the start of those
after it. The words are in lower case, with `$` for each other formula.
"""

import re

# Stability
BEFORE_STABILITY = re.compile(
    r"stab(?:le|ility)"
    r"(?: (?:parameter|coefficient|constant|rate|level|of|at|most|is|with|by|bounded))*$"
)
AFTER_STABILITY = re.compile(
    r"[-\s]?(?:(?!(?:and|or|is|the|for|of|in|by|to)\b)[a-zé-]+[ -]){0,3}\(?stab(?:le|ility)"
    r"|(?:is|be|denotes?) (?:the|its) (?:[a-z-]+ ){0,3}stability|-?\w{0,3}稳定"
)
WEAKER_NOTION = re.compile(
    r"(hypothesis|on[- ]average|average|point-?wise|argument|error|model|locally|elastic|loo|cv"
    r"|cross-validation|in expectation|expected|mean-square|almost-everywhere|tv|kl|假设)"
    r"(?:[ -](?:uniform(?:ly)?|replace-one|leave-one-out|\$))*[ -]*(?:stab|稳定)"
    r"|stab(?:le|ility) (in expectation|on average|in probability|with high probability)"
)
AFTER_OTHER_MEANING = re.compile(
    r"[- ]?(?:smooth|lipschitz|strongly|sub-?(?:gau|exp)|mixing|dimensional|exp-concave)"
    r"|(?:is|be|denotes?) (?:the|an?) (?:smoothness|step|learning rate|momentum|inverse temp)"
)
BEFORE_OTHER_MEANING = re.compile(
    r"(?:smooth(?:ness)?|step[ -]?size|learning rate|momentum|temperature)"
    r"(?: with)?(?: parameter| constant| coefficient)?$"
)

# The sample size
_POINTS = r"(?:points|examples|samples|observations|instances|pairs|draws|records|data)"
_SIZE = rf"(?:(?:sample|data ?set|training[ -]set) size|number of (?:\S+ )?{_POINTS})"
AFTER_SIZE = re.compile(
    rf"(?:(?:i\.?i\.?d\.?|independent|training|labell?ed|data|sample|random) )*{_POINTS}"
    rf"|(?:is|be|denotes?|for) (?:the )?(?:{_SIZE}|size of the (?:sample|training set))"
)
BEFORE_SIZE = re.compile(rf"(?:{_SIZE}|(?:sample|set)s? (?:\$ )?of size)(?: is)?$|样本量$")

# The range of the loss
LOSS = r"(?:loss(?:es)?|cost function|损失)"
# It meets the end of the words before "loss": a bound on one of these is no range of the loss.
BEFORE_DERIVED_LOSS = re.compile(
    r"\b(?:(?:changes?|differences?|gradients?|derivatives?|variance|increase|sensitivity|mean"
    r"|expectation|constant|moments?) (?:in|of|between)(?: the| its| their)?(?: two)?"
    r"|(?:chang|mov|alter|affect|perturb)(?:e|es|s|ing)? (?:the|its)"
    r"|training|empirical|expected|average|population|excess|validation) (?:loss )?$"
)
_THE_LOSS = rf"{LOSS}(?: functions?| loss| \$)*"
BEFORE_RANGE = re.compile(
    rf"(?:{_THE_LOSS}(?: is| are| be)?"
    rf"|{LOSS}\b[^;]{{0,90}}\b(?:values?|lies?|lying|bounded|ranges?))"
    r" (?:in|within|of|is|over)(?: the)?(?: interval| range)?$"
)
BEFORE_BOUND = re.compile(
    rf"{_THE_LOSS}(?:,| is| are| be| that| which| lies?| non-?negative| and| uniformly| upper)*[ -]"
    r"(?P<how>bounded(?: (?:from )?above| in (?:absolute value|magnitude))? by|at most|bound"
    r"|has range|(?:never exceeds?|(?:does|do) not exceed|no (?:larger|more|greater) than)"
    r"|between (?:0|zero) and)(?: (?:an?|some|the) (?:positive )?(?:constant|number))?$"
)
SIGNED = re.compile(rf"(?:magnitude|absolute value) of the {LOSS}|in (?:absolute value|magnitude)")
BEFORE_UPPER_END = re.compile(rf"{LOSS}\b[^;]{{0,40}}\bbetween \$ and$")
AFTER_BOUND = re.compile(
    r"(?:is|be|denotes?) (?:the |an? )?(?:upper )?"
    rf"(?:loss bound|bound (?:on|of|for) the {LOSS})|bounds the {LOSS}|-bounded {LOSS}|是损失"
)
AFTER_RANGE = re.compile(rf"-?(?:valued|bounded) {LOSS}")
ZERO_ONE_LOSS = re.compile(r"\b(?:0|zero)(?:-{1,2}|[/–])(?:1|one) loss")
TYPED_RANGE = re.compile(r"\bloss(?:es)?\b[^.$\[]{0,50} in (\[[-\w. ]+,[\w. ]+\])")
BEFORE_BOUNDED = re.compile(rf"{_THE_LOSS} (?:is|are|be)$")  # as in "the loss is B-bounded"
TYPED_BOUND = re.compile(
    r"\bloss(?:es)?(?: functions?)? (?:is |are |lies? |takes? values )?"
    r"(?:bounded (?:above )?by|at most|between 0 and) (\d+(?:\.\d+)?|[A-Z])(?![\w/*^(])"
)
UNBOUNDED_LOSS = re.compile(
    rf"unbounded {LOSS}|{_THE_LOSS} (?:is|are|may be|can be) (?:unbounded|not bounded)"
)
USUALLY_UNBOUNDED = re.compile(
    rf"(?:squared?(?:[ -]error)?|quadratic|hinge|logistic|sub-?gaussian|sub-?exponential) {LOSS}"
    rf"|{_THE_LOSS} (?:is|are|be) sub-?(?:gaussian|exponential)|\bany {LOSS}"
)
NONNEGATIVE_LOSS = re.compile(
    r"(?:non-?negative|positive)\s+loss|loss[^.]{0,40}(?:is|and) non-?negative"
)

# The confidence
PROBABILITY = re.compile(
    r"(?P<except>(?:except|outside)\b.{0,25})?"
    r"(?:probability|prob\.|w\.? ?p\.?|confidence(?: level)?)"
    r"(?: of)?(?: \(?over (?:[\w$.-]+ ){0,9}?[\w$.]+\)?)?,?"
    r"(?: (?:at least|(?:greater|more|larger|no less|not less) than|exceeding"
    r"|(?P<most>at most|less than)))?"
    r"(?: (?P<number>[\d.]+(?: ?\\?%)?)(?![\d -]*[-−])| ?$)"
)
