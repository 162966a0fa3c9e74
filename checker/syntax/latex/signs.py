"""The commands and characters of mathematical LaTeX, and the one spelling kept for each."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


GREEK = _words(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
    "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell eps"
)
FUNCTIONS = _words("log ln exp sqrt min max abs floor ceil")

# Letters that spell one of these are not a product, though TeX sets them as one.
NOT_PRODUCTS = _words(
    "mu nu xi pi lam sin cos tan sup inf lim var Var Cov cov err gen gap erf sgn det dim sum and "
    "for not mod KL TV VC ERM OPT opt Reg Rad"
)
# In \text{...} these are prose. Any other single word there is a name.
PROSE = _words(
    "a all and any as by each else every for hence holds i.e. if iff in is on or otherwise since "
    "so some the then thus to when whenever where while whp with"
)

_SAME = {
    "\\le": "\\leq \\leqslant \\leqq ≤ ⩽ ≦ <=",
    "\\ge": "\\geq \\geqslant \\geqq ≥ ⩾ ≧ >=",
    "\\ne": "\\neq ≠",
    "<": "\\lt",
    ">": "\\gt",
    "=": "== ＝",
    ":=": "\\coloneqq \\coloneq \\triangleq \\doteq \\defeq \\eqdef \\equiv ≔ ≜",
    "=:": "\\eqqcolon",
    "\\lesssim": "≲",
    "\\gtrsim": "≳",
    "\\approx": "≈ \\simeq \\cong",
    "\\cdot": "\\times \\cdotp · × ⋅ ∙",
    "*": "\\ast ∗",
    "/": "\\div \\slash ÷ ∕",
    "-": "− –",
    "'": "′ ’",
    ",": "，",
    ":": "\\colon",
    "|": "\\vert ∣",
    "\\|": "\\Vert \\lVert \\rVert ‖",
    "(": "\\lparen （",
    ")": "\\rparen ）",
    "[": "\\lbrack \\[",
    "]": "\\rbrack \\]",
    "\\{": "\\lbrace",
    "\\}": "\\rbrace",
    "\\lfloor": "⌊",
    "\\rfloor": "⌋",
    "\\lceil": "⌈",
    "\\rceil": "⌉",
    "\\frac": "\\dfrac \\tfrac \\cfrac \\nicefrac \\sfrac",
    "\\binom": "\\dbinom \\tbinom",
    "\\sqrt": "√",
    "\\sum": "∑",
    "\\prod": "∏",
    "\\in": "∈",
    "\\sim": "∼",
    "\\infty": "∞",
    "\\forall": "∀",
    "\\to": "\\rightarrow \\longrightarrow \\mapsto →",
    "\\implies": "\\Rightarrow \\Longrightarrow ⇒ ⟹",
    "\\iff": "\\Leftrightarrow \\Longleftrightarrow ⇔",
    "\\land": "\\wedge ∧",
    "\\lor": "\\vee ∨",
    "\\lnot": "\\neg ¬",
    "\\setminus": "\\backslash \\smallsetminus ∖",
    "\\dots": "\\ldots \\cdots \\dotsc \\dotsb \\dotsm … ⋯ ...",
    "\\quad": "\\qquad \\hfill",
    "\\\\": "\\cr \\newline",
}
SPELLING = {other: kept for kept, others in _SAME.items() for other in others.split()}

SPACES = _commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
UNSEEN = _commands(
    "! / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "qedhere qed allowbreak nobreak displaybreak relax xspace strut mathstrut protect small large "
    "Large footnotesize scriptsize normalsize boldmath negthinspace negmedspace centering"
) | {"\u200b", "\ufeff"}
UNSEEN_WITH_ARGUMENT = _commands(
    "label tag color hspace vspace phantom hphantom vphantom footnote index mspace end"
)
# These show their last argument and nothing that bears on its value: the number of others.
WRAPPERS = {
    **dict.fromkeys(_commands("boxed underbrace overbrace underbracket overbracket smash"), 0),
    **dict.fromkeys(_commands("mathop mathord mathrel mathbin mathopen mathclose mathclap"), 0),
    **dict.fromkeys(_commands("ensuremath lefteqn shoveleft shoveright"), 0),
    **dict.fromkeys(_commands("textcolor mathcolor colorbox"), 1),
}
STACKS = _commands("stackrel overset underset")
SIZES = _commands("big Big bigg Bigg bigm Bigm biggm Biggm middle")
LEFT_SIZES = _commands("left mleft bigl Bigl biggl Biggl")
RIGHT_SIZES = _commands("right mright bigr Bigr biggr Biggr")

ACCENTS = {
    **dict.fromkeys(_commands("hat widehat"), "hat"),
    **dict.fromkeys(_commands("bar overline widebar"), "bar"),
    **dict.fromkeys(_commands("tilde widetilde"), "tilde"),
    **{f"\\{name}": name for name in ("check", "dot", "ddot", "vec", "breve", "underline")},
}
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
FONTS = {
    **dict.fromkeys(_commands("mathbb Bbb mathds mathbbm"), "bb"),
    **dict.fromkeys(_commands("mathbf boldsymbol bm pmb"), "bf"),
    "\\mathcal": "cal",
    "\\mathscr": "scr",
    "\\mathfrak": "frak",
}
UPRIGHT = _commands("mathrm mathsf mathit mathtt operatorname")
TEXT = _commands("text textrm textnormal textup textit textbf textsf texttt textsc mbox hbox emph")
TEXT |= _commands("intertext shortintertext")
SWITCHES = {"\\rm": "\\mathrm", "\\sf": "\\mathsf", "\\it": "\\mathit", "\\tt": "\\mathtt"}
SWITCHES |= {"\\bf": "\\mathbf", "\\cal": "\\mathcal"}
ARGUMENTS = {"\\frac": 2, "\\binom": 2, "\\sqrt": 1, "^": 1, "_": 1}

RELATIONS = {"<": "lt", "\\le": "le", "=": "eq", "\\ne": "ne", "\\ge": "ge", ">": "gt"}
BRACKETS = {"(": ")", "[": "]", "\\{": "\\}", "\\lvert": "\\rvert"}
BRACKETS |= {"\\lfloor": "\\rfloor", "\\lceil": "\\rceil", "\\langle": "\\rangle"}
CLOSERS = frozenset(BRACKETS.values())
