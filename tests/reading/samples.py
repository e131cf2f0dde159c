"""Model-written prose, and the same prose as each kind of file."""

import io
import textwrap
import zipfile
from xml.sax.saxutils import escape

PARAGRAPHS = [
    "The ferry left the north landing at six, and nobody aboard but the well-known pilot could say where the "
    "channel lay. He had crossed it every morning for thirty years—in fog, in ice, and once in a borrowed "
    "rowing boat—and he did not care to be asked about it.",
    "“Is it always so quiet?” asked the woman from the café, who had never been on the water before and was "
    "holding her basket with both hands.",
    "He considered the question for the better part of a mile. The gulls had given them up, the engine had "
    "settled to its work, and the far shore was beginning to show as a darker line in the grey.",
    "“No,” he said at last, and that was the whole of the conversation until they had tied up on the "
    "other side.",
]
PROSE = "\n\n".join(PARAGRAPHS)
VERSE = (
    "The tide goes out beyond the bar,\nAnd leaves the boats to lean;\nThe lamps come on where houses are,\n"
    "With darkness in between.\n\nThe tide comes in across the sand—\nIt lifts them one by one,\n"
    "And turns their faces from the land\nTo meet the early sun."
)
HTML = "".join(f"<p>{paragraph}</p>\n" for paragraph in PARAGRAPHS)


def wrapped(width=70, between="\n\n", indent=""):
    return between.join(textwrap.fill(paragraph, width, initial_indent=indent) for paragraph in PARAGRAPHS)


def unwrapped(prose):
    return [" ".join(paragraph.split()) for paragraph in prose.split("\n\n")]


def reasons(text):
    return {span.reason for span in text.removed}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def epub(chapters, extra=None):
    items = "".join(
        f'<item id="{n}" href="{n}" media-type="application/xhtml+xml"/>' for n in sorted(chapters)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    package = (
        '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:creator>Marsh, Ada</dc:creator>'
        f"<dc:title>The Ferry</dc:title></metadata><manifest>{items}</manifest>"
        f"<spine>{spine}</spine></package>"
    )
    pages = {
        f"book/{n}": f"<html><head><title/></head><body>{body}</body></html>" for n, body in chapters.items()
    }
    container = '<container><rootfile full-path="book/package.opf"/></container>'
    return zipped(
        {"META-INF/container.xml": container, "book/package.opf": package, **pages, **(extra or {})}
    )


def docx(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def pdf(pages, trailer=""):
    """Pages of lines, in which an empty line leaves a gap."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for number, lines in enumerate(pages):
        stream = "BT /F 11 Tf 14 TL 72 720 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {5 + 2 * number} 0 R "
            "/Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode("cp1252")


def locked_pdf():
    key = "<" + "ab" * 32 + ">"
    return pdf(
        [["Secret"]], f"/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>"
    )


def xlsx(rows, extra=""):
    cells = "".join(
        "<row>" + "".join(f'<c t="inlineStr"><is><t>{escape(cell)}</t></is></c>' for cell in row) + "</row>"
        for row in rows
    )
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def link(kind, target):
        relation = f'<Relationship Id="a" Type="{relations}/{kind}" Target="{target}"/>'
        return f"<Relationships>{relation}</Relationships>"

    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{relations}">'
            '<sheets><sheet name="S" r:id="a"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}{extra}</sheetData></worksheet>",
        }
    )
