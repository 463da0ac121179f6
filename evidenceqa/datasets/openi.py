"""The Open-i chest X-ray reports (Demner-Fushman et al., 2016), with their manual MeSH codes.

Their licence (CC BY-NC-ND) allows the experiment, but nothing trained on them is shipped.
"""

import tarfile
import zlib
from dataclasses import dataclass
from xml.etree.ElementTree import Element, parse

from evidenceqa.datasets.abstracts import Split
from evidenceqa.datasets.mirror import fetch_file


@dataclass(frozen=True, slots=True)
class Report:
    """A report's findings and impression, and the headings of its codes, without their qualifiers."""

    text: str
    codes: frozenset[str]

    @property
    def split(self) -> Split:
        return "test" if zlib.crc32(self.text.encode()) % 2 else "train"


def fetch_reports() -> list[Report]:
    """The coded reports. Many repeat a stock text word for word, and each text stands once."""
    with tarfile.open(fetch_file("NLMCXR_reports.tgz")) as archive:
        reports = [
            _report(parse(file).getroot()) for member in archive if (file := archive.extractfile(member))
        ]
    distinct = {
        report.text: report for report in reports if report.text and "No Indexing" not in report.codes
    }
    return list(distinct.values())


def _report(root: Element) -> Report:
    parts = (root.findtext(f".//AbstractText[@Label='{label}']") for label in ("FINDINGS", "IMPRESSION"))
    codes = frozenset((code.text or "").partition("/")[0].strip() for code in root.iterfind(".//MeSH/major"))
    return Report("\n\n".join(part.strip() for part in parts if part), codes)
