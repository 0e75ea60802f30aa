"""Slow, obvious twins of the matcher and of GEN, and random patterns to try them on.

A unit here is (input, output, labels). A pattern is a list of (text, test), where the test is None
for an edge, and a text may end in ? or *.
"""

from itertools import product

CLASSES = {"V": "a i", "C": "t d", "voice": "a i d"}
SYMBOLS = "aitd"


def inside(name):
    return lambda symbol: symbol in CLASSES[name].split()


SEGMENTAL = {
    "X": lambda i, o, labels: True,
    "a": lambda i, o, labels: o == "a",
    "V": lambda i, o, labels: inside("V")(o),
    "C": lambda i, o, labels: inside("C")(o),
    "-voice": lambda i, o, labels: o == "t",
    "[C +voice]": lambda i, o, labels: o == "d",
    "{a t}": lambda i, o, labels: o in ("a", "t"),
    "X>0": lambda i, o, labels: not o,
    "V>0": lambda i, o, labels: inside("V")(i) and not o,
    "0>X": lambda i, o, labels: not i,
    "0>C": lambda i, o, labels: not i and inside("C")(o),
    "+voice>-voice": lambda i, o, labels: inside("voice")(i) and o == "t",
    "onset": lambda i, o, labels: "onset" in labels,
    "[d coda]": lambda i, o, labels: o == "d" and "coda" in labels,
    "-parsed": lambda i, o, labels: bool(o) and "parsed" not in labels,
}
METRICAL = {
    "stressed": lambda i, o, labels: "stressed" in labels,
    "-footed": lambda i, o, labels: bool(o) and "footed" not in labels,
}


def random_pattern(rng, tests, edges, repeats):
    items = []
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.3:
            items.append((rng.choice(edges), None))
        elif repeats and rng.random() < 0.15:
            items.append(("...", tests["X"]))
        else:
            text = rng.choice(list(tests))
            items.append((text + rng.choice(["", "", "", "?", "*" * repeats]), tests[text]))
    texts = " ".join(text for text, _ in items)
    awkward = "( ." in texts or ". )" in texts  # otk puts these in order, and the twin does not
    return random_pattern(rng, tests, edges, repeats) if awkward else items


def spelled(pattern):
    return " ".join(text for text, _ in pattern)


def stretches(pattern, row, tier=None):
    """Return the stretches that fit, each as the numbers of visible units before its two ends."""
    stream, since = ["start"], []
    for i, o, labels, *_ in row:
        seen = (o or ">0" in spelled(pattern)) and (tier is None or inside(tier)(o or i))
        before = ["."] * (".<" in labels and "." not in since) + ["("] * ("(" in labels)
        after = [")"] * (")" in labels) + ["."] * (">." in labels)
        stream += [*before, *[(i, o, labels)] * bool(seen), *after]
        since = after if seen else since + after
    stream.append("#")
    texts = ["start" if (k, text) == (0, "#") else text for k, (text, _) in enumerate(pattern)]

    def in_one_foot(k):
        left = [text for text in texts[:k] if text in ("(", ")", "...")]
        right = [text for text in texts[k:] if text in ("(", ")", "...")]
        return left[-1:] == ["("] and right[:1] == [")"]

    def ends(k, place):
        if k == len(pattern):
            return {place}
        found, test = set(), pattern[k][1]
        repeats = texts[k] == "..." or texts[k].endswith("*")
        if repeats or texts[k].endswith("?"):
            found |= ends(k + 1, place)
        if place == len(stream):
            return found
        token = stream[place]
        if isinstance(token, str):
            if token == texts[k]:
                found |= ends(k + 1, place + 1)
            if not (token in "()" and in_one_foot(k)):
                found |= ends(k, place + 1)
        elif test and test(*token):
            found |= ends(k if repeats else k + 1, place + 1)
        return found

    def units(place):
        return sum(not isinstance(token, str) for token in stream[:place])

    found = {(units(start), units(end)) for start in range(len(stream)) for end in ends(0, start)}
    has_edge = any(test is None for _, test in pattern)
    return {(start, end) for start, end in found if start < end or has_edge}


def edited(word, changes, delete, insert, cap):
    """Yield every row of (input, output) with at most `cap` insertions."""
    if not word:
        yield ()
    else:
        for output in [word[0], *changes.get(word[0], ""), *[""] * (word[0] in delete)]:
            for rest in edited(word[1:], changes, delete, insert, cap):
                yield ((word[0], output), *rest)
    for symbol in insert if cap else ():
        for rest in edited(word, changes, delete, insert, cap - 1):
            yield (("", symbol), *rest)


def syllabified(pairs, stray):
    """Yield the row with every division of its outputs into syllables of one vowel."""
    heard = [k for k, (_, output) in enumerate(pairs) if output]
    for cuts in product((False, True), repeat=max(len(heard) - 1, 0)):
        groups = [heard[:1]] if heard else []
        for k, cut in zip(heard[1:], cuts, strict=True):
            groups.append([k]) if cut else groups[-1].append(k)
        for parses in product(*(list(_parses(pairs, group, stray)) for group in groups)):
            labels = {k: own for parse in parses for k, own in parse.items()}
            yield tuple((*pair, frozenset(labels.get(k, ()))) for k, pair in enumerate(pairs))


def _parses(pairs, group, stray):
    vowels = [k for k in group if inside("V")(pairs[k][1])]
    if len(vowels) == 1:
        roles = {k: "onset" if k < vowels[0] else "coda" for k in group} | {vowels[0]: "nucleus"}
        labels = {k: {"parsed", roles[k]} for k in group}
        labels[vowels[0]].add("syllable")
        labels[group[0]].add(".<")
        labels[group[-1]].add(">.")
        yield labels
    if stray and len(group) == 1:
        yield {}
