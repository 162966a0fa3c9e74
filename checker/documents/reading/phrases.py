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
REPLACED = re.compile(
    r"replac|\bdiffer(?:s|ing)? (?:only )?(?:in|by|at|on)\b|swap|substitut|change-one|替换"
)
REMOVED = re.compile(r"remov|delet|leav(?:e|ing)[ -](?:one[ -])?out|omit|\bdropp?(?:ing|ed)|移除")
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
_THE_LOSS = rf"{LOSS}(?: functions?| loss| \$)*"
BEFORE_RANGE = re.compile(
    rf"(?:{_THE_LOSS}(?: is| are| be)?"
    rf"|{LOSS}\b[^;]{{0,90}}\b(?:values?|lies?|lying|bounded|ranges?))"
    r" (?:in|within|of|is|over)(?: the)?(?: interval| range)?$"
)
BEFORE_BOUND = re.compile(
    rf"{_THE_LOSS}(?:,| is| are| be| that| which| lies?| non-?negative| and| uniformly| upper)*[ -]"
    r"(?P<how>bounded(?: above| in absolute value)? by|at most|bound|has range"
    r"|between (?:0|zero) and)$"
)
BEFORE_UPPER_END = re.compile(rf"{LOSS}\b[^;]{{0,40}}\bbetween \$ and$")
AFTER_BOUND = re.compile(
    r"(?:is|be|denotes?) (?:the |an? )?(?:upper )?"
    rf"(?:loss bound|bound (?:on|of|for) the {LOSS})|bounds the {LOSS}|-bounded {LOSS}|是损失"
)
AFTER_RANGE = re.compile(rf"-?(?:valued|bounded) {LOSS}")
TYPED_RANGE = re.compile(r"\bloss(?:es)?\b[^.$\[]{0,50} in (\[[-\w. ]+,[\w. ]+\])")
BEFORE_BOUNDED = re.compile(rf"{_THE_LOSS} (?:is|are|be)$")  # as in "the loss is B-bounded"
TYPED_BOUND = re.compile(
    r"\bloss(?:es)?(?: functions?)? (?:is |are |lies? |takes? values )?"
    r"(?:bounded (?:above )?by|at most|between 0 and) (\d+(?:\.\d+)?|[A-Z])(?![\w/*^(])"
)
UNBOUNDED_LOSS = re.compile(
    rf"unbounded {LOSS}|{_THE_LOSS} (?:is|are|may be|can be) (?:unbounded|not bounded)"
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
