"""Read Moodle XML and Canvas's QTI as their importers do, with none of the writer's code.

The paths and rules are those of Moodle's question/format/xml/format.php, and of Canvas's
gems/plugins/qti_exporter. A file that either would refuse fails an assertion here.
"""

import base64
import zipfile
from dataclasses import dataclass, field
from urllib.parse import unquote
from xml.etree import ElementTree

MOODLE_GRADES = [0, *(sign / n for n in range(1, 11) for sign in (1, -1))]


def parsed(html):
    return ElementTree.fromstring(f"<div>{html}</div>")


def words(html):
    return " ".join("".join(parsed(html).itertext()).split())


@dataclass
class Item:
    """One variant, as the platform would store it."""

    name: str
    kind: str  # number, one, several or essay
    html: str
    solution: str
    advice: str  # hints, and whatever else follows any wrong answer
    rubric: str = ""
    ranges: list = field(default_factory=list)  # low, high, grade, feedback
    options: list = field(default_factory=list)  # wording, grade, feedback
    pictures: list = field(default_factory=list)

    def reply(self, number):
        """The grade and the feedback of the first range that holds the number."""
        held = (rest for low, high, *rest in self.ranges if low <= number <= high)
        return tuple(next(held, (0, self.advice)))

    @property
    def picks(self):
        return [words(wording) for wording, grade, _ in self.options if grade > 0]

    @property
    def rows(self):
        """The numbers in the table, without the column that names the rows."""
        rows = parsed(self.html).iterfind("table/tbody/tr")
        return [[float(cell.text) for cell in row[1:]] for row in rows]


def sources(html):
    return [image.get("src") for image in parsed(html).iter("img")]


def read_moodle(path):
    """The variants in each category."""
    pools = {}
    quiz = ElementTree.parse(path).getroot()
    assert quiz.tag == "quiz"
    for question in quiz.findall("question"):
        if question.get("type") == "category":
            pool = pools[question.findtext("category/text")] = []
        else:
            pool.append(moodle_item(question))
    return pools


def moodle_item(question):
    assert float(question.findtext("defaultgrade")) == 1
    assert {node.get("format") for node in question.iterfind(".//*[@format]")} == {"html"}
    choice = {"true": "one", "false": "several"}.get(question.findtext("single"))
    item = Item(
        question.findtext("name/text"),
        {"numerical": "number", "multichoice": choice, "essay": "essay"}[question.get("type")],
        question.findtext("questiontext/text"),
        question.findtext("generalfeedback/text"),
        "".join(hint.text for hint in question.iterfind("hint/text")),
        question.findtext("graderinfo/text", ""),
    )
    files = {
        f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}": base64.b64decode(file.text)
        for file in question.iterfind("questiontext/file")
    }
    item.pictures = [files[source] for source in sources(item.html)]
    for answer in question.findall("answer"):
        text, feedback = answer.findtext("text").strip(), answer.findtext("feedback/text")
        grade = float(answer.get("fraction")) / 100
        assert any(abs(grade - allowed) < 0.00001 for allowed in MOODLE_GRADES)
        if item.kind == "number":
            reach = float("inf") if text == "*" else float(answer.findtext("tolerance"))
            centre = 0 if text == "*" else float(text)
            item.ranges.append((centre - reach, centre + reach, grade, feedback))
        else:
            assert question.findtext("shuffleanswers") == "false"
            item.options.append((text, grade, feedback))
    if item.options:
        assert round(sum(max(grade, 0) for _, grade, _ in item.options), 2) == 1
    return item


def without_namespaces(xml):
    root = ElementTree.fromstring(xml)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def read_qti(path):
    """The variants in each question group."""
    with zipfile.ZipFile(path) as package:
        manifest = without_namespaces(package.read("imsmanifest.xml"))
        files = {file.get("href"): package.read(file.get("href")) for file in manifest.iter("file")}
        assert set(package.namelist()) == {"imsmanifest.xml", *files}
    resource = manifest.find("resources/resource[@type='imsqti_xmlv1p2']/file")
    quiz = without_namespaces(files[resource.get("href")]).find("assessment")
    settings = without_namespaces(files[f"{quiz.get('ident')}/assessment_meta.xml"])
    groups = quiz.findall("section/section")
    assert float(settings.findtext("points_possible")) == len(groups)
    assert settings.findtext("available") == "false"
    idents = [node.get("ident") for node in [*groups, *quiz.iter("item")]]
    assert len(set(idents)) == len(idents)
    assert {group.findtext(".//selection/selection_number") for group in groups} == {"1"}
    return {g.get("ident"): [qti_item(item, files) for item in g.findall("item")] for g in groups}


def qti_item(node, files):
    fields = {
        f.findtext("fieldlabel"): f.findtext("fieldentry") for f in node.iter("qtimetadatafield")
    }
    kinds = {"numerical": "number", "multiple_choice": "one", "multiple_answers": "several"}
    kind = {**kinds, "essay": "essay"}[fields["question_type"].removesuffix("_question")]
    said = {each.get("ident"): each.findtext(".//mattext") for each in node.findall("itemfeedback")}
    assert set(said) == {link.get("linkrefid") for link in node.iter("displayfeedback")}
    solution, advice = said.get("general_fb", ""), said.get("general_incorrect_fb", "")
    html = node.findtext("presentation/material/mattext")
    item = Item(node.get("title"), kind, html, solution, advice, rubric=solution)
    item.pictures = [files[unquote(s).removeprefix("$IMS-CC-FILEBASE$/")] for s in sources(html)]
    # Canvas gives full marks to every range, whatever score the file sets for it.
    for bounds in node.iterfind(".//conditionvar[vargte]"):
        low, high = float(bounds.findtext("vargte")), float(bounds.findtext("varlte"))
        item.ranges.append((low, high, 1, ""))
    scoring = ".//respcondition[setvar='100']/conditionvar/"
    right = [
        each.text for path in ("varequal", "and/varequal") for each in node.iterfind(scoring + path)
    ]
    for label in node.iterfind(".//render_choice/response_label"):
        asked = f".//conditionvar[varequal='{label.get('ident')}']/../displayfeedback"
        feedback = said[node.find(asked).get("linkrefid")]
        grade = (label.get("ident") in right) / len(right)
        item.options.append((label.findtext("material/mattext"), grade, feedback))
    return item
