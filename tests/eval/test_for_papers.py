import csv
import io
from xml.etree import ElementTree

from samples import ranking_lines, write

from unigraphy.eval.report.for_papers import as_csv, as_latex, as_svg
from unigraphy.schemas.scores import Difference, LeaderboardRow

HOSTILE = "=1+1 <script>&\\input{x}_%$#~^[a]\n\x00"


def standing(model, score, gap=None):
    behind = gap and Difference(
        model=model, other="first", benchmark="b", difference=sum(gap) / 2, low=gap[0], high=gap[1]
    )
    return LeaderboardRow(
        model=model, benchmark="b_1", metric="tau", score=score, low=0, high=1, n=9, seeds=1, behind=behind
    )


STANDINGS = [standing("first", 0.5), standing("tied", 0.4, (-0.3, 0.1)), standing(HOSTILE, 0.1, (-0.5, -0.3))]


def test_the_table_marks_what_is_not_told_apart_and_keeps_names_as_text():
    first, tied, last = as_latex(STANDINGS).splitlines()[5:8]
    assert first.startswith(r"first & $\mathbf{0.500}$") and r"\mathbf{0.400}" in tied
    assert "mathbf" not in as_latex([*STANDINGS, standing("chance", 0)]).splitlines()[8]
    assert last.startswith(
        r"=1+1 \textless{}script\textgreater{}\&\textbackslash{}input\{x\}\_\%\$\#\textasciitilde{}"
        r"\textasciicircum{}{[}a{]}  & $0.100$"
    )


def test_the_figure_is_xml_with_a_mark_for_each_model():
    figure = ElementTree.fromstring(as_svg(STANDINGS))
    places = [float(circle.get("cx")) for circle in figure.findall(".//{*}circle")]
    assert places == sorted(set(places), reverse=True) and len(places) == 3
    assert HOSTILE[:-1] in "".join(figure.itertext())


def test_the_spreadsheet_holds_no_formula():
    rows = list(csv.DictReader(io.StringIO(as_csv(STANDINGS))))
    assert (rows[2]["model"], rows[2]["behind_low"]) == (f"'{HOSTILE}", "-0.5")


def test_eval_saves_them_and_overwrites_nothing(cli, model_folder, tmp_path):
    command = ["eval", model_folder, "--benchmark", write(tmp_path / "r.tsv", ranking_lines())]
    assert cli(*command, "--save", "t.tex", "--save", "f.SVG").status == 0
    assert r"\toprule" in (tmp_path / "t.tex").read_text() and "r.tsv" in (tmp_path / "f.SVG").read_text()
    assert "already exists" in cli(*command, "--save", "t.tex").err
    assert "must end in" in cli(*command, "--save", "t.pdf").err
