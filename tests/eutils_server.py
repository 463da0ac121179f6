"""A loopback stand-in for NCBI's E-utilities, which answers esearch and efetch from a list of records.

with EUtilities(records) as server:
    server.replies.append(Reply(429, headers={"Retry-After": "2"}))  # sent first, whatever is asked
    PubMed(base_url=server.url).search("Does rest help a sprain?")
"""

import re
import socket
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

LINK_TYPES = {
    "retraction_in": "RetractionIn",
    "retraction_of": "RetractionOf",
    "erratum_in": "ErratumIn",
    "concern_in": "ExpressionOfConcernIn",
    "update_in": "UpdateIn",
}
FIELDS = {
    "": ("title", "abstract", "keywords"),
    "tiab": ("title", "abstract"),
    "ti": ("title",),
    "mh": ("keywords",),
    "sh": ("keywords",),
    "ta": ("journal",),
    "pt": ("publication_types",),
}


@dataclass
class Reply:
    """A scripted reply. ``silent`` sends nothing until the server stops; ``cut`` sends half of the body."""

    status: int = 200
    body: str | bytes = ""
    headers: dict = field(default_factory=dict)
    silent: bool = False
    cut: bool = False


class EUtilities:
    """``requests`` holds each request's values, with its "utility", "method" and "path".

    ``replies`` are sent first, in order; a None among them stands for the true answer.
    ``unknown`` holds the words that are in no record of PubMed. A search drops them, and says so.
    """

    def __init__(self, records=(), unknown=()):
        self.unknown = set(unknown)
        self.records = {record.pmid: record for record in records}
        self.requests = []
        self.replies = []
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/entrez/eutils/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        if self.replies and (scripted := self.replies.pop(0)):
            return scripted
        if request.get("db") != "pubmed":
            return Reply(body="<eSearchResult><ERROR>Invalid db name specified</ERROR></eSearchResult>")
        if request["utility"] == "esearch":
            return Reply(body=self._search(request))
        # Like PubMed, it keeps no order, and says nothing of an unknown id.
        known = sorted(set(request["id"].split(",")) & set(self.records), key=int, reverse=True)
        return Reply(body=article_set(self.records[pmid] for pmid in known))

    def _search(self, request):
        tokens, words, phrases = _known(request["term"], self.unknown)
        hits = [record for record in self.records.values() if _evaluate(iter(tokens), record)]
        if "mindate" in request and "maxdate" in request:
            years = range(int(request["mindate"][:4]), int(request["maxdate"][:4]) + 1)
            hits = [record for record in hits if record.year in years]
        # The order of the given records stands for relevance, which takes no account of size or design.
        if request.get("sort") != "relevance":
            hits.sort(key=lambda record: -int(record.pmid))
        listed = hits[: min(int(request.get("retmax", 20)), 9999)]
        unknown = [tag for tag in re.findall(r"\[(.*?)\]", request["term"]) if tag not in FIELDS]
        errors = _each("<FieldNotFound>{}</FieldNotFound>", unknown)
        errors += _each("<PhraseNotFound>{}</PhraseNotFound>", words)
        warnings = _each("<QuotedPhraseNotFound>{}</QuotedPhraseNotFound>", phrases)
        translation = request["term"].replace("[tiab]", "[Title/Abstract]").replace("[mh]", "[MeSH Terms]")
        return search_result(len(hits), [record.pmid for record in listed], translation, errors, warnings)


def closed_port_url():
    """The address of a loopback port on which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}/"


def search_result(count, pmids, translation="", errors="", warnings=""):
    ids = "".join(f"<Id>{pmid}</Id>" for pmid in pmids)
    return (
        f'<?xml version="1.0" ?>\n<eSearchResult><Count>{count}</Count><IdList>{ids}</IdList>'
        f"<QueryTranslation>{escape(translation)}</QueryTranslation>"
        f"{f'<ErrorList>{errors}</ErrorList>' if errors else ''}"
        f"{f'<WarningList>{warnings}</WarningList>' if warnings else ''}</eSearchResult>"
    )


def article_set(records):
    """The records in PubMed's XML."""
    return f'<?xml version="1.0" ?>\n<PubmedArticleSet>\n{"".join(map(_article, records))}</PubmedArticleSet>'


def _each(template, values):
    return "".join(template.format(escape(str(value))) for value in values if value)


def _article(record):
    authors = _each("<Author><CollectiveName>{}</CollectiveName></Author>", record.authors)
    links = "".join(
        _each(
            f'<CommentsCorrections RefType="{kind}"><PMID>{{}}</PMID></CommentsCorrections>',
            getattr(record, name),
        )
        for name, kind in LINK_TYPES.items()
    )
    return f"""<PubmedArticle><MedlineCitation><PMID>{record.pmid}</PMID><Article>
<Journal><JournalIssue><PubDate>{_each("<Year>{}</Year>", [record.year])}</PubDate></JournalIssue>
{_each("<Title>{}</Title>", [record.journal])}</Journal><ArticleTitle>{escape(record.title)}</ArticleTitle>
{_each('<ELocationID EIdType="doi">{}</ELocationID>', [record.doi])}
<Abstract>{_each("<AbstractText>{}</AbstractText>", record.abstract.split(chr(10) * 2))}</Abstract>
<AuthorList>{authors}</AuthorList>{_each("<Language>{}</Language>", [record.language])}
<DataBankList>{_each("<AccessionNumber>{}</AccessionNumber>", record.registry_ids)}</DataBankList>
<PublicationTypeList>{_each("<PublicationType>{}</PublicationType>", record.publication_types)}
</PublicationTypeList></Article><CommentsCorrectionsList>{links}</CommentsCorrectionsList>
<KeywordList>{_each("<Keyword>{}</Keyword>", record.keywords)}</KeywordList></MedlineCitation></PubmedArticle>
"""


def matches(query, record):
    """Whether a record meets a query, read from left to right as PubMed reads one. It maps no terms."""
    return bool(_evaluate(iter(_tokens(query)), record))


@lru_cache(maxsize=64)
def _tokens(query):
    parts = re.split(r'([()]|\b(?:AND|OR|NOT)\b)(?=(?:[^"]*"[^"]*")*[^"]*$)', query)
    return [part.strip() for part in parts if part.strip()]


def _known(query, unknown):
    """The query's tokens less the unknown words, then those words, then the quoted phrases that held one."""
    tokens, words, phrases = [], [], []
    for token in _tokens(query):
        text, bracket, tag = token.partition("[")
        lacking = [word for word in text.split() if word.strip('"*').lower() in unknown]
        if lacking and token.startswith('"'):
            phrases.append(token)
        elif lacking:
            words += lacking
            if rest := " ".join(word for word in text.split() if word not in lacking):
                tokens.append(rest + bracket + tag)
        else:
            tokens.append(token)
    return tokens, words, phrases


def _evaluate(tokens, record):
    """None where no term is left, as in brackets whose every word was dropped."""
    result, operator = None, "AND"
    for token in tokens:
        if token == ")":
            break
        if token in ("AND", "OR", "NOT"):
            operator = token
            continue
        value = _evaluate(tokens, record) if token == "(" else _holds(token, record)
        if result is None:
            result = value
        elif value is not None:
            result = {"AND": result and value, "OR": result or value, "NOT": result and not value}[operator]
        operator = "AND"
    return result


def _holds(term, record):
    if term == "hasabstract":
        return bool(record.abstract)
    text, _, tag = term.rstrip("]").partition("[")
    held = _text(record, FIELDS.get(tag, FIELDS[""]))
    if tag in FIELDS and (tag or text.startswith('"')):
        return (_words(text)[:-1] if text.rstrip('"').endswith("*") else _words(text)) in held
    return all(f" {word.removesuffix('s')}" in held for word in _words(text).split())


@lru_cache(maxsize=4096)
def _text(record, names):
    values = [getattr(record, name) for name in names]
    return "|".join(
        _words(text) for value in values for text in ([value] if isinstance(value, str) else value)
    )


@lru_cache(maxsize=4096)
def _words(text):
    return f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(urlsplit(self.path).query)

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def _answer(self, form):
        utility = urlsplit(self.path).path.rpartition("/")[2].removesuffix(".fcgi")
        request = {**dict(parse_qsl(form)), "utility": utility, "method": self.command, "path": self.path}
        reply = self.server.owner.answer(request)
        if reply.silent:
            self.server.owner.stopped.wait(60)
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/xml", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    def log_message(self, *_):
        pass
