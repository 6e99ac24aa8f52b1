"""Which tiers of ELAN and Praat hold the text."""

import pytest
from praatio import textgrid
from pympi import Eaf
from samples import texts, write

from unigraphy import UserError, build_corpus

LONG = "in cihuatl quichihua tlaxcalli ipan ichan"


def grid(folder, tiers, **options):
    """Each tier is its texts by the seconds at which they start."""
    document = textgrid.Textgrid(0, 99)
    for name, spoken in tiers.items():
        intervals = [(start, start + 1, text) for start, text in spoken.items()]
        document.addTier(textgrid.IntervalTier(name, intervals, 0, 99))
    document.save(str(folder / "a.TextGrid"), "long_textgrid", True)
    return texts(build_corpus(folder / "a.TextGrid", folder / "out", **options))


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        ({"Ana": {0: "quema"}, "Luis": {1: "amo"}, "Hablante3": {2: "tleca"}}, ["quema", "amo", "tleca"]),
        ({"MOT": {0: LONG}, "CHI": {1: "amo nicnequi atl"}}, [LONG, "amo nicnequi atl"]),
        ({"word": {0: "atl", 1: "tletl"}, "height": {0: "120", 1: "97"}}, ["atl", "tletl"]),
        ({"words": {0: "in", 1: "atl"}, "phones": {0: "i"}, "ortho": {0: "in atl"}}, ["in atl"]),
        ({"Ana": {0: LONG}, "silent utterance": {0: "nod"}, "notas": {0: "se ríe"}}, None),
    ],
    ids=["speakers take turns", "a mother is no word", "numbers", "the whole sentence", "a small tier"],
)
def test_the_obvious_tiers(tmp_path, tiers, expected):
    if expected:
        assert grid(tmp_path, tiers) == expected
    else:
        with pytest.raises(UserError, match="several tiers: Ana, silent utterance"):
            grid(tmp_path, tiers)


def test_tiers_that_share_their_times_must_be_named(tmp_path):
    tiers = {"uno": {0: "quema"}, "dos": {0: "amo"}, "tres": {0: "tleca"}}
    with pytest.raises(UserError, match="several tiers: uno, dos, tres"):
        grid(tmp_path, tiers)
    assert grid(tmp_path, tiers, tier="uno, TRES") == ["quema", "tleca"]


def test_speakers_and_their_translations_in_elan(tmp_path):
    document = Eaf()
    document.add_linguistic_type("free", "Symbolic_Association", timealignable=False)
    for tier, start, text in [("tx@A", 2000, "cualli"), ("tx@B", 1000, "¿quenin tica?")]:
        document.add_tier(tier, part=tier[-1])
        document.add_annotation(tier, start, start + 900, text)
    document.add_tier("Español", "free", parent="tx@A")
    document.add_ref_annotation("Español", "tx@A", 2100, "bien")
    document.add_annotation("default", 0, 10, "a dog barks")
    document.to_file(str(file := tmp_path / "a.eaf"))
    rows = build_corpus(file, tmp_path / "out").table(columns=["text", "speaker", "translation"]).to_pylist()
    assert [tuple(row.values()) for row in rows] == [("¿quenin tica?", "B", None), ("cualli", "A", "bien")]
    assert texts(build_corpus(file, tmp_path / "out", tier="español")) == ["bien"]
    assert texts(build_corpus(file, tmp_path / "out", tier="*@a")) == ["cualli"]


def test_annotations_without_times_of_their_own_keep_their_order(tmp_path):
    def annotation(kind, attributes, text):
        value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
        return f"<ANNOTATION><{kind} {attributes}>{value}</{kind}></ANNOTATION>"

    slots = '<TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="0.0"/><TIME_SLOT TIME_SLOT_ID="2"/>'
    slots += '<TIME_SLOT TIME_SLOT_ID="3" TIME_VALUE="900.5"/>'
    spoken = [
        annotation(
            "ALIGNABLE_ANNOTATION",
            f'ANNOTATION_ID="a{n}" TIME_SLOT_REF1="{n}" TIME_SLOT_REF2="{n + 1}"',
            text,
        )
        for n, text in [(2, "moztla"), (1, "nicnequi atl")]
    ]
    words = [
        annotation(
            "REF_ANNOTATION", 'ANNOTATION_ID="w2" ANNOTATION_REF="a1" PREVIOUS_ANNOTATION="w1"', "atl"
        ),
        annotation("REF_ANNOTATION", 'ANNOTATION_ID="w1" ANNOTATION_REF="a1"', "nicnequi"),
    ]
    lines = [
        f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>",
        '<TIER TIER_ID="tx">',
        *spoken,
        "</TIER>",
    ]
    lines += ['<TIER TIER_ID="wd" PARENT_REF="tx">', *words, "</TIER></ANNOTATION_DOCUMENT>"]
    file = write(tmp_path / "a.eaf", lines)
    assert texts(build_corpus(file, tmp_path / "out")) == ["nicnequi atl", "moztla"]
    assert texts(build_corpus(file, tmp_path / "out", tier="wd")) == ["nicnequi", "atl"]
