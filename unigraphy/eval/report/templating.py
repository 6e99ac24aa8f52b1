"""The templates of the report and of the figure. Every value that goes into one is escaped."""

import re
from functools import cache

import jinja2

from unigraphy.eval.report.plots import axis

METRICS = {
    "tau": ("Kendall's tau", "blocks"),
    "rho": ("Spearman's rho", "pairs"),
    "top1": ("Top-1 retrieval", "keys or translations"),
}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"n": "{:,}".format, "score": "{:.3f}".format, "share": "{:.0%}".format}
    templates.globals |= {"axis": axis, "metrics": METRICS}
    return templates


def render(template: str, **values: object) -> str:
    return _NOT_IN_XML.sub(" ", _templates().get_template(template).render(values))
