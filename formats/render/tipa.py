"""Unicode as LaTeX commands that every engine knows, with tipa's for the IPA."""

import re
from unicodedata import combining, decomposition, normalize

FALLBACK = r"\otkchar"


def _table(entries: str, pattern: str) -> dict[str, str]:
    """Read entries of one character and a name, and put each name into `pattern`."""
    return {entry[0]: pattern.replace("?", entry[1:]) for entry in entries.split()}


_LETTERS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **_table("æae ÆAE œoe ŒOE øo ØO łl ŁL ßss ıi ȷj §S ¶P £pounds †dag ‡ddag …dots", r"\?{}"),
    **_table(
        r"""\backslash ^asciicircum <less >greater |bar 'quotesingle `asciigrave
        ‘quoteleft ’quoteright ʼquoteright “quotedblleft ”quotedblright –endash —emdash
        ¡exclamdown ¿questiondown •bullet ·periodcentered °degree ™trademark ©copyright
        ®registered €euro ¢cent ¥yen ¤currency
        ʉbaru ɨbari ʌturnv ɜrevepsilon ɥturnh ɐturna ɒturnscripta ɤramshorns ɵbaro ɘreve əschwa
        ǝschwa ɑscripta βbeta ɕctc ɛepsilon ɸphi ɣgamma ɦhth ɪsci ʝctj ʁinvscr ʎturny ɱltailm
        ɔopeno ʔglotstop ʕrevglotstop ɾfishhookr ʃesh θtheta ʊupsilon ʋscriptv ɯturnm χchi ʏscy
        ʒyogh ɡscriptg ˈprimstress ˌsecstress ːlengthmark ˑhalflength ǀpipe ǁdoublepipe
        ǂdoublebarpipe ʙscb ɓhtb ɗhtd ɖrtaild ɠhtg ɢscg ħcrh ɟbardotlessj ʄhtbardotlessj ɫltilde
        ɬbeltl ɭrtaill ɰturnmrleg ɳrtailn ɴscn ɲltailn ʘbullseye ɽrtailr ɹturnr ɻturnrrtail ʀscr
        ʂrtails ʈrtailt ʍturnw ʐrtailz ʑctz þthorn ƕhvlig ᴀsca ƈhtc ʗstretchc ʤdyoghlig
        ɚrhookschwa ʚcloseepsilon ɞcloserevepsilon ɝrhookrevepsilon ʛhtscg ɧhtheng ʜsch ɩiota
        ƙhtk ʟscl ɮlyoghlig ɷcloseomega ƥhtp ʠhtq ɼlonglegr ɺturnlonglegr ƭhtt ɶscoelig ʇturnt
        ʧteshlig ᴜscu ʖinvglotstop ʡbarglotstop ʢbarrevglotstop ƀcrb đcrd ȡctd ᶑhtrtaild ᴇsce
        ɿlhtlongi ʅvibyi ʞturnk ƚbarl ƛcrlambda ȵctn ʆctesh ƫlhookt ȶctt ʦtslig ʓctyogh ʣdzlig
        ʥdctzlig ʨtctclig ˀraiseglotstop ʻrevapostrophe ˞rhoticity ‖doublevertline ꜜdownstep
        ꜛupstep ↗globrise ↘globfall""",
        r"\text?{}",
    ),
    **_table("ðD ŋN ǃ!", r"\textipa{?}"),
    **_table("˥55 ˦44 ˧33 ˨22 ˩11", r"\tone{?}"),
    **_table(
        """αalpha γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta ϑvartheta ιiota κkappa λlambda μmu
        µmu νnu ξxi πpi ϖvarpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi ψpsi ωomega ΓGamma
        ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega →rightarrow ←leftarrow
        ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ⇑Uparrow
        ⇓Downarrow ≫gg »gg ≪ll «ll ≤leq ≥geq ≠neq ≈approx ≡equiv ≅cong ∼sim ~sim ≻succ ≺prec
        ±pm ×times ÷div ∞infty ∅emptyset ∈in ∉notin ⊂subset ⊃supset ∩cap ∪cup ∧wedge ∨vee ¬neg
        ∀forall ∃exists ⟨langle ⟩rangle ∑Sigma ∫smallint ∂partial √surd ∝propto ⊕oplus ⊗otimes
        ⊙odot ⊥perp ⋯cdots ∗ast ♣clubsuit ♠spadesuit ♦diamondsuit ♥heartsuit""",
        r"$\?$",
    ),
    **_table("−- ′' ″''", "$?$"),
    **_table("ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO οo ΡP ΤT ΧX ∕/", "?"),
    **_table("☞43 ✓51 ✔52 ✗55 ✘56 ❀96", r"\ding{?}"),
    '"': r"\texttt{\char34}",
    "‿": r"\textbottomtiebar{~}",
    "\N{NO-BREAK SPACE}": "~",
}

# LaTeX's own accents suit one mark on a Latin letter; tipa's, by number, sit on anything.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0308\u030b\u030a\u030c\u0306\u0304\u0307",
        "`'^~\"Hrvu=.",
        strict=True,
    )
)
_MARKS = {
    **{mark: rf"\tipaupperaccent{{{code}}}{{?}}" for code, mark in enumerate(_ACCENTS)},
    **_table(
        """\u0328polhook \u030fdoublegrave \u0311roundcap \u030dvbaraccent \u0316subgrave
        \u0317subacute \u032dsubcircum \u0330subtilde \u0324subumlaut \u0325subring \u032csubwedge
        \u0320subbar \u0331subbar \u0323subdot \u032asubbridge \u033ainvsubbridge \u033bsubsquare
        \u0339subrhalfring \u031csublhalfring \u033cseagull \u033dovercross \u031fsubplus
        \u031draising \u031elowering \u0318advancing \u0319retracting \u032fsubarch \u0329syllabic
        \u0334superimposetilde \u1dc4midacute \u1dc5gravemid \u1dc8gravecircum""",
        r"\text?",
    ),
    "\u0327": r"\tipaloweraccent{11}{?}",
    "\u031a": r"?\textcorner{}",
}
_TIES = {"\u0361": r"\texttoptiebar", "\u035c": r"\textbottomtiebar"}
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def commands(text: str, unicode: bool = False) -> list[str]:
    """Return LaTeX for each letter of `text`, together with its diacritics.

    With `unicode`, what may need tipa's font is also given as it is, for a paper's own font.
    """
    write = _either if unicode else _cluster
    clusters: list[str] = []
    for character in text:
        if clusters and (combining(character) or clusters[-1][-1] in _TIES):
            clusters[-1] += character
        else:
            clusters.append(character)
    # An empty group keeps TeX from joining -- into a dash, and the like.
    return [
        write(cluster) + "{}" * (cluster == following and cluster in "-, ")
        for cluster, following in zip(clusters, [*clusters[1:], ""], strict=False)
    ]


def unknown(latex: str) -> list[str]:
    """Return the characters for which `commands` had to fall back on a font."""
    return list(dict.fromkeys(re.findall(re.escape(FALLBACK) + r"\{\w+\}\{(.)\}", latex)))


def _either(cluster: str) -> str:
    latex = _cluster(cluster)
    special = any(c.isascii() and not c.isalpha() for c in cluster)  # TeX may not read it as text
    if special or FALLBACK in latex or not re.search(r"\\(text|tipa|tone)", latex):
        return latex
    return rf"\otkipa{{{cluster}}}{{{latex}}}"


def _cluster(cluster: str) -> str:
    for tie, command in _TIES.items():
        if tie in cluster:
            return f"{command}{{{''.join(commands(cluster.replace(tie, '')))}}}"
    if cluster in _LETTERS:
        return _LETTERS[cluster]
    base, *marks = list(normalize("NFD", cluster))
    if not {*marks} <= _MARKS.keys() or FALLBACK in (latex := _letter(base)):
        return "".join(map(_letter, cluster))
    if len(marks) == 1 and marks[0] in _ACCENTS and base.isascii() and base.isalpha():
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    if base in "ij" and any(mark in _ACCENTS for mark in marks):
        latex = rf"\{base}{{}}"
    for mark in marks:
        pattern = _MARKS[mark]
        latex = pattern.replace("?", latex) if "?" in pattern else f"{pattern}{{{latex}}}"
    return latex


def _letter(character: str) -> str:
    if character in _LETTERS or character.isascii():
        return _LETTERS.get(character, character)
    kind, *codes = decomposition(character).split() or [""]
    if kind in _SCRIPTS:
        return f"{_SCRIPTS[kind]}{{{''.join(_letter(chr(int(code, 16))) for code in codes)}}}"
    return f"{FALLBACK}{{{ord(character):04X}}}{{{character}}}"
