import csv
import io
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inference.errors import UserError
from inference.tabular import read_table, read_text, write_csv

HEADER = ["listener", "response"]
ROWS = [["007", "Il a fermé, hier"], ["1.10", "NA"], ["8", ""]]
CLEAN = 'listener,response\n007,"Il a fermé, hier"\n1.10,NA\n8,\n'
SEMICOLONS = "listener;response\r\n007;Il a fermé, hier\r\n1.10;NA\r\n8\r\n"
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def read(folder, data, name="t.csv", **options):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(folder / name, HEADER, **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "sep=;\n" + SEMICOLONS,
        '"Pilot" results, March, final\n\n' + CLEAN + ",\n\n",
        'listener, response,\n007, "Il a fermé, hier",\n1.10, NA,\n8,,\n',
        json.dumps(RECORDS),
        "\n".join(map(json.dumps, RECORDS)).replace('"1.10"', "1.10").replace('""', "null"),
        json.dumps({"study": "x", "trials": RECORDS}),
        json.dumps({"columns": HEADER, "data": ROWS}),
        json.dumps({name: [record[name] for record in RECORDS] for name in HEADER}),
        json.dumps({name: {i: record[name] for i, record in enumerate(RECORDS)} for name in HEADER}),
        saved(workbook(Notes=[["Read me"]], Data=[["Pilot"], [], HEADER, *ROWS])),
    ],
    ids=range(15),
)
def test_every_way_to_save_it_reads_the_same(folder, data):
    table = read(folder, data)
    assert (table.header, table.rows) == (HEADER, ROWS)


def test_rows_keep_the_numbers_a_spreadsheet_shows(folder):
    table = read(folder, 'Title\n\nLISTENER,Typed Answer\na,"two\nlines"\n,\nb,x\n')
    assert table.row_numbers == [4, 6]
    assert (table.column("listener"), table.column("response", "typed_answer"), table.column("x")) == (
        0,
        1,
        None,
    )


def test_a_header_of_unknown_names_is_found_under_a_title(folder):
    assert read(folder, "Results\nwho;what;score\na;b, c;1\nd;e;2\n").header == ["who", "what", "score"]


def test_a_value_that_is_also_a_known_name_does_not_make_its_row_the_header(folder):
    table = read(folder, "who,stimulus,grade\na,anchor,20\na,response,100\n")
    assert (table.header, len(table.rows)) == (["who", "stimulus", "grade"], 2)


def test_files_that_were_joined_keep_one_header(folder):
    assert read(folder, 2 * CLEAN.encode("utf-8-sig")).rows == 2 * ROWS


def test_a_short_text_in_utf_8_is_never_taken_for_a_code_page(folder):
    (folder / "a.txt").write_text("for £5", "utf-8")
    assert read_text(folder / "a.txt") == "for £5"


def test_quotes_in_two_rows_of_a_tsv_do_not_swallow_the_rows_between(folder):
    table = read(folder, 'listener\tresponse\na\t"Stop\nb\tx\nc\tthere"\n')
    assert table.rows == [["a", '"Stop'], ["b", "x"], ["c", 'there"']]
    assert read(folder, 'listener\tresponse\na\t"two\nlines"\n').rows == [["a", "two\nlines"]]


def test_an_unquoted_tsv_keeps_its_sentences_quotes(folder):
    table = read(folder, 'listener\tresponse\na\t"No," she said\nb\t"open\nc\tx\n')
    assert [row[1] for row in table.rows] == ['"No," she said', '"open', "x"]


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("zh", "gbk", "图书馆"),
        ("zh-TW", "cp950", "圖書館"),
        ("ja", "cp932", "今日は晴れ"),
        ("ru", "cp1251", "привет"),
        ("ru", "utf-8", "eв"),
        ("en", "cp1252", "didn’t £5"),
        ("en", "utf-8", "e€cab€é"),
    ],
)
def test_excels_code_pages(folder, language, encoding, text):
    data = f"listener,response\na,{text}\n".encode(encoding)
    assert read(folder, data, language=language).rows == [["a", text]]


def test_workbook_numbers_read_as_shown(folder):
    book = workbook(Data=[[*HEADER, "score"], [7, 3.0, 0.85]])
    book["Data"]["A2"].number_format, book["Data"]["C2"].number_format = "000", "0%"
    assert read(folder, saved(book), "t.xlsx").rows == [["007", "3", "85%"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("listener,response\na,b\nc,well, yes\n", "t.csv, row 3: more cells"),
        ('listener,response\na,b\nc,"open\nd,e\n', "t.csv, row 3: a quote"),
        ('[{"listener": 1},\n]', "t.csv, line 2: not valid JSON"),
        ('[{"a":' * 100_000, "nested too deeply"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"PK\x03\x04 and nothing more", "not a readable .xlsx"),
        (saved(workbook(A=[HEADER, *ROWS], B=[HEADER, *ROWS])), "sheets A, B"),
        (("listener,response\n" + "a,我们明天去图书馆看书\n" * 5).encode("gbk"), "Save it as UTF-8"),
        (",".join(["listener"] * 2001), "more than 2,000 columns"),
    ],
    ids=range(10),
)
def test_bad_files_name_the_cause(folder, data, message):
    with pytest.raises(UserError, match=message):
        read(folder, data)


def test_an_inflating_workbook_is_refused_unread(folder):
    with zipfile.ZipFile(folder / "bomb.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "x")
        archive.infolist()[0].file_size = 2**30
    with pytest.raises(UserError, match="unpacks to more than"):
        read_table(folder / "bomb.xlsx")


def test_formulas_are_inert_and_numbers_stay_numbers():
    write_csv(
        out := io.StringIO(),
        ["=h", *"abcdefg"],
        [["=1+1", " @x", "-2+3", "\t=1", -1.5, "-3", None, float("nan")]],
    )
    assert list(csv.reader(io.StringIO(out.getvalue()))) == [
        ["\ufeff'=h", *"abcdefg"],
        ["'=1+1", "' @x", "'-2+3", "'\t=1", "-1.5", "-3", "", ""],
    ]


cells = st.one_of(st.text(), st.text(alphabet="'=+-@ \t\r\n\",;|1é", max_size=6))


@given(st.lists(st.tuples(cells, cells), max_size=5))
@example([("'=1", "'"), ("nan", "None"), ("'-3", " x ")])
def test_any_text_survives_writing_and_reading(folder, pairs):
    rows = [[str(number), *pair] for number, pair in enumerate(pairs)]
    write_csv(folder / "out.csv", [*HEADER, "note"], rows)
    assert read_table(folder / "out.csv", HEADER).rows == rows
    assert read_table(folder / "out.csv").rows == rows


json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*HEADER, "data", "columns", ""]), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(
    st.binary() | st.text('ab,;\t"\r\n\0[{') | json_values.map(json.dumps),
    st.sampled_from(["t.csv", "t.json"]),
)
def test_any_bytes_give_a_square_table_or_a_message(folder, data, name):
    with suppress(UserError):
        table = read(folder, data, name)
        assert {len(row) for row in table.rows} <= {len(table.header)}
