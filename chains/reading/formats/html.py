"""HTML, and Markdown by way of it."""

import re

from lxml import etree

from chains.errors import InputError
from chains.reading.authors import natural_order, year_in
from chains.reading.bounds import check_markup, isolated
from chains.reading.formats.markup import Element, Page, Shape, first_text
from chains.reading.text import Extraction, Removal

_SHAPES = {
    tag: shape
    for shape, tags in {
        Shape.PARAGRAPH: "p div h1 h2 h3 h4 h5 h6 blockquote section article header footer nav aside "
        "main ul ol dl table figure figcaption caption address center hr form body",
        Shape.LINE: "li dt dd tr",
        Shape.PREFORMATTED: "pre",
        Shape.BREAK: "br",
        Shape.SPACE: "td th",
        Shape.HIDDEN: "head script style template noscript svg iframe object select button textarea",
    }.items()
    for tag in tags.split()
}
_NOT_PROSE_TAGS = {
    "nav": "Navigation",
    "aside": "Sidebar",
    "figcaption": "Caption",
    "rt": "Ruby reading",
    "rp": "Ruby reading",
    "del": "Deleted text",
}
# Classes, ARIA roles and EPUB types.
_NOT_PROSE_LABELS = {
    label: reason
    for reason, labels in {
        "Page number": "pagenum pageno pagebreak page-number linenum",
        "Note": "footnote footnotes endnote endnotes rearnotes noteref fnanchor footnote-ref",
        "Table of contents": "toc loi landmarks",
        "Title page": "titlepage halftitlepage",
        "Publisher's matter": "imprint colophon copyright-page bibliographical_information notation_notes",
        "Caption": "caption",
        "Transcriber's note": "transnote tnote",
        "Navigation": "navigation banner contentinfo",
        "Code": "fenced-code",
    }.items()
    for label in labels.split()
}
_VERSE_LINE = {"line", "verse-line", "l", "i0", "i1", "i2", "i4"}
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*)((?:\s[^<>]*)?)/>")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.{0,5000}?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def parse_html(source: str) -> Element:
    check_markup(len(source), source.count("<"))
    # An HTML parser takes XHTML's <title/> for a title that never ends.
    source = _SELF_CLOSED.sub(r"<\1\2></\1>", source)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(source.encode(errors="replace"), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError("This page's tags are nested too deeply to read it all; save it as plain text.")
    return etree.Element("html") if root is None else root


def html_role(element: Element, tag: str) -> tuple[Shape, str]:
    shape, reason = _SHAPES.get(tag, Shape.INLINE), _NOT_PROSE_TAGS.get(tag, "")
    if (
        tag in ("header", "footer")
        and next(element.iterancestors("article", "section", "blockquote"), None) is None
    ):
        # Project Gutenberg's own are left for the cleaner, which reads the author and title in them.
        reason = "" if "pg-" in element.get("id", "") else "Page header or footer"
    if element.attrib:
        stated = " ".join(element.get(name, "") for name in ("class", "role", "epub:type"))
        labels = stated.lower().replace("doc-", "").split()
        if tag not in ("html", "body"):
            reason = next(
                (_NOT_PROSE_LABELS[label] for label in labels if label in _NOT_PROSE_LABELS), reason
            )
        if tag in ("div", "span", "p") and _VERSE_LINE.intersection(labels):
            shape = Shape.LINE
        if "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", ""):
            reason = "Hidden text"
    return shape, reason


def read_html(source: str) -> Extraction:
    root = parse_html(source)
    meta = {element.get("name", "").lower(): element.get("content", "") for element in root.iter("meta")}
    page = Page()
    page.add(root, html_role)
    author = natural_order(meta.get("author") or meta.get("dc.creator", ""))
    title = meta.get("dc.title") or first_text(root, "head/title")
    return page.extraction(author, "" if "Project Gutenberg" in title else title)


def render_markdown(data: bytes) -> str:
    from markdown_it import MarkdownIt

    # In prose an indented block is verse or a quotation, never code.
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    return markdown.render(data.decode()).replace("<pre><code", '<pre class="fenced-code"><code')


def read_markdown(source: str) -> Extraction:
    check_markup(len(source), source.count("\n"))
    front = _FRONT_MATTER.match(source)
    header = front[0] + "\n" if front else ""
    source = source[front.end() :] if front else source
    source = re.sub(r"(?m)^\[\^[\w-]+\]:(.*)", r'\n<span class="footnote">\1</span>\n', source)
    source = re.sub(r"\[\^[\w-]+\]", r'<span class="noteref">\g<0></span>', source)
    # The parser is slow on some text, but a child process costs too much for each of many small files.
    data = source.encode(errors="replace")
    body = read_html(isolated(render_markdown, data) if len(data) > 50_000 else render_markdown(data))
    removed = [Removal(start + len(header), end + len(header), why) for start, end, why in body.removed]
    fields = {key.lower(): value.strip("\"' ") for key, value in re.findall(r"(?m)^(\w+): *(.*)", header)}
    return Extraction(
        header + body.content,
        [Removal(0, len(header), "Metadata"), *removed],
        fields.get("author", ""),
        fields.get("title", ""),
        year_in(fields.get("year") or fields.get("date", "")),
    )
