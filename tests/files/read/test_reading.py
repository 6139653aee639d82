import csv
import datetime
import io
import math
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ninand_sym.errors import InputError
from ninand_sym.files.read import grid, workbooks
from ninand_sym.files.read.sources import read_table
from ninand_sym.files.spreadsheets import guarded

KNOWN = ["probability", "trials", "effect", "a"]
CLEAN = "fièvre,probability,trials\n1,0.85,100\n0,0.125,8\n1,0.85,100\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
ROWS = ["1,0.85,100", "0,0.125,8", "1,0.85,100"]
INDEXED = "".join(f"{i},{row}\n" for i, row in enumerate(ROWS, 1))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "t.csv"

    def read(content, known=KNOWN, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, known, **options)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["C"]:
            cell.number_format = "0%" if isinstance(cell.value, float) else cell.number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    **{code: CLEAN.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "a title on encodings": "encoding: windows-1252\n" + CLEAN,
    "sep line, not ASCII": "sep=§\n" + CLEAN.replace(",", "§"),
    "spaces before quotes": CLEAN.replace("0.85", ' "0,85"'),
    "many empty rows": ",,\n" * 300 + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "sep line": "sep=|\r\n" + CLEAN.replace(",", "|"),
    "spaces": '  "fièvre"  probability trials \n 1  0,85 100\n\n 0 0,125   8 \n 1\t0,85 100',
    "no-break spaces": CLEAN.replace(",", "\xa0 "),
    "capitals": CLEAN.upper().replace(",", " , "),
    "title": "Probability, by cause; a study\nTrials,100\n\n" + CLEAN,
    "title as wide": "Probability, by cause, by expert\n" + CLEAN,
    "title with commas": "Trials, probability, and more\n" + SEMICOLONS,
    "title on two lines": '"One\ntwo",,\n' + CLEAN,
    "empty cells": ",,,,,\n,fièvre,,probability,trials,\n,yes,,85%,100.0,\n ,,\n"
    ",N,,1/8,8\n,TRUE,,.85,1e2,\n",
    "pandas": ",fièvre,probability,trials\n" + INDEXED,
    "pandas again": "Unnamed: 0,fièvre,probability,trials\n" + INDEXED,
    "write.table": '"fièvre" "probability" "trials"\n' + INDEXED.replace(",", " "),
    "write.table, tabs": ("fièvre,probability,trials\n" + INDEXED).replace(",", "\t"),
    "xlsx": workbook(
        data=[
            ["Answers"],
            [],
            [None, "fièvre", "probability", "trials"],
            [None, True, 0.85, 100],
            [None, 0, 0.125, "8"],
            [None, 1, 0.85, 100],
        ]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_reads_like_the_clean_file(read, form):
    sheet = read(SAVED[form])
    assert [name.lower() for name in sheet.names] == ["fièvre", "probability", "trials"]
    assert sheet["fièvre"].flags().tolist() == [True, False, True]
    assert sheet["probability"].probabilities().tolist() == [0.85, 0.125, 0.85]
    assert sheet["trials"].counts().tolist() == [100, 8, 100]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["é", "µ", "Größe", "€ ± ½", "ñ", "œ°"])
def test_short_files_decode(read, name, encoding):
    assert read(f"{name}\n1\n".encode(encoding)).names == (name,)


NAMES = st.sampled_from(["1", "20", "a,b", "a;b", "=1+1", "'=1", "A", "a", "a b", 'x"y', "x\ny"])


@given(st.lists(NAMES | st.text("ab1,;'\"=-é", min_size=1), unique=True, max_size=5), st.data())
def test_what_a_csv_writer_writes_reads_back(read, names, data):
    row = st.tuples(*[st.integers(0, 1)] * len(names), st.floats(0, 1))
    rows = data.draw(st.lists(row, min_size=1, max_size=4))
    header = [*map(guarded, names), "probability"]
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows([header, *rows])
    sheet = read(file.getvalue())
    assert sheet.names == (*names, "probability")
    columns = [sheet[name].probabilities().tolist() for name in sheet.names]
    assert list(zip(*columns, strict=True)) == rows


def test_nothing_around_the_table_is_lost(read):
    sheet = read("Study 1\n\n,x,effect\nfirst,1,0\n\nsecond,0,0\n")
    assert (sheet.title, sheet.row_names.texts()) == (("Study 1",), ["first", "second"])
    assert (len(sheet), sheet.row_numbers.tolist()) == (2, [4, 6])
    assert str(sheet.error("odd", 1)).endswith("t.csv, row 6: odd")
    assert str(sheet["x"].error("odd", 0)).endswith("t.csv, row 4, column 'x': odd")


def test_data_is_never_taken_for_the_header_or_a_title(read):
    assert read("label,x,y\nA,1,2\nB,3,4\n").names == ("label", "x", "y")
    assert len(read("x,effect\n1,0\ntrials,effect\n1,1\n")) == 3


def test_a_single_column_with_decimal_commas(read):
    assert read("probability\n0,5\n0,25\n")["probability"].probabilities().tolist() == [0.5, 0.25]


def test_lookup(read):
    sheet = read("Ab,aB, With  Cause \n1,0,1/2\n")
    assert sheet["with_cause"].pairs().tolist() == [[1, 2]]
    assert (sheet["aB"].texts(), "other" in sheet) == (["0"], False)
    with pytest.raises(InputError, match="could be the column 'Ab' or 'aB'"):
        sheet.get("ab")
    with pytest.raises(InputError, match="no column 'x', only 'Ab', 'aB'"):
        sheet["x"]


def test_blanks_and_kinds(read):
    x, p, notes = read("x,probability,notes\n1,NA,\nno,0.5\n,,NA\n").columns
    assert p.blanks().tolist() == [True, False, True]
    assert p.probabilities(blank=math.inf).tolist() == [math.inf, 0.5, math.inf]
    assert [column.is_binary() for column in (x, p, notes)] == [True, False, True]
    assert [column.is_blank() for column in (x, p, notes)] == [False, False, True]


def test_labels_that_look_alike_are_one_level(read):
    texts, codes = read("x,a\né x,1\nb,1\n e\u0301\xa0x ,1\n")["x"].coded()
    assert (texts, codes.tolist()) == (["é x", "b"], [0, 1, 0])


def test_the_column_settles_its_decimal_mark_and_its_dashes(read):
    x, y, z = read("x;y;z\n1,234;1.234;+\n-0,5;0,5;-\n").columns
    assert (x.numbers().tolist(), z.flags().tolist()) == ([1.234, -0.5], [True, False])
    with pytest.raises(InputError, match=r"row 2, column 'y': '1\.234' is ambiguous"):
        y.numbers()
    with pytest.raises(InputError, match="row 3, column 'x': '-' could mean 0 or no answer"):
        read("x,y\n0,1\n-,1\n")["x"].flags()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\t\n", "is empty"),
        (workbook(), "is empty"),
        ("x,a\n", "row 1: there is no data below"),
        (bytes(range(256)), "nor text"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("a,x,x\n1,2,3\n", "row 1: two columns are named 'x'"),
        ("x,a\n1,2\n\n1,\n1,-1\n", "row 4, column 'a': an empty cell stands where a count"),
        ("x,a\n1,2\n1,2\n1,NA\n", "row 4, column 'a': 'NA' stands where a count"),
        ('x,a\n"two\nlines",2\n1,2.5\n', "row 3, column 'a': '2.5' is not a whole number"),
        ("x,a\n1,2\n1,2,3\n1,2\n", "row 3, column 3: '3' has no header"),
        ("x,a\n0,0,5\n1,0,7\n", "row 2, column 3: '5' has no header"),
        (",a\n1,2\n0,2\n1,3\n", "row 2, column 1: '1' has no header"),
        ("x y a\n1 2 3\n1 3\n1 2 3\n", "row 3: expected 3 cells, not 2"),
        ('x,a\n"one,1\n"two",2\n', "row 2: a quotation mark"),
        ('x,a\none,1\ntwo,"2', "row 3: a quotation mark"),
        ("| x | a |\n|---|--:|\n| p | 1 |\n", "is a Markdown table"),
        ("x,a\np,1\nq,2\nTotal,3\n", "row 4: this looks like a summary"),
        (workbook(s=[[], ["a"], [datetime.date(1936, 12, 1)]]), "row 3, .* made this date"),
        (workbook(s=[["a"], ["#DIV/0!"]]), "'#DIV/0!' is not a count"),
        (workbook(s=[["a"], [1]], t=[["a"], [2]]), r"several sheets \('s', 't'\)"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 70 else "",
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=rf"t\.csv.*{message}"):
        read(content)["a"].counts()


def test_choosing_a_sheet(read):
    book = workbook(s=[["a"], [1]], t=[["a"], [2]])
    assert read(book, sheet="T")["a"].counts().tolist() == [2]
    with pytest.raises(InputError, match="no sheet 'u', only 'Sheet', 's', 't'"):
        read(book, sheet="u")
    with pytest.raises(InputError, match="no sheets: drop sheet="):
        read(CLEAN, sheet="s")


def test_paths_that_are_not_tables(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*missing"):
        read_table(tmp_path / "missing")
    with pytest.raises(InputError, match="not a regular file"):
        read_table(tmp_path)
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", CLEAN)
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_table(tmp_path / "t.zip")


@pytest.mark.parametrize(
    ("module", "limit", "form"),
    [
        (workbooks, "MAX_UNPACKED_BYTES", "xlsx"),
        (grid, "MAX_ROWS", "utf-8"),
        (grid, "MAX_COLUMNS", "utf-8"),
        (grid, "MAX_SPANNED_CELLS", "utf-8"),
    ],
)
def test_limits(read, monkeypatch, module, limit, form):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(SAVED[form])


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_filled_in(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD10000"] = "a"
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="spans 163,840,000 cells"):
        read(file.getvalue())


def written_by_xlsxwriter(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write_formula(place, column, cell[0], None, cell[1])
                    else:
                        sheet.write(place, column, cell)
    return file.getvalue()


@pytest.mark.parametrize("write", [workbook, written_by_xlsxwriter])
def test_a_formula_with_no_result_stops_only_its_own_column(read, write):
    book = write(good=[["a", "b"], [0, 1]], bad=[["a", "b"], [0, 1], [2, "=A3*2"]], only=[["=1"]])
    assert read(book, sheet="good")["b"].counts().tolist() == [1]
    assert read(book, sheet="bad")["a"].counts().tolist() == [0, 2]
    for use in (lambda column: column.counts(blank=0), lambda column: column.texts()):
        with pytest.raises(InputError, match="row 3, column 'b': the formula has no stored result"):
            use(read(book, sheet="bad")["b"])


def test_a_formula_gives_its_stored_result(read):
    book = written_by_xlsxwriter(s=[["a"], [("=0.57*100", 0.57 * 100)]])
    assert read(book)["a"].counts().tolist() == [57]


def test_a_result_of_0_counts_once_a_spreadsheet_has_saved_it(read):
    stale = zipfile.ZipFile(io.BytesIO(written_by_xlsxwriter(s=[["a"], ["=1-1"]])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for part in stale.namelist():
            archive.writestr(part, stale.read(part).replace(b' fullCalcOnLoad="1"', b""))
    assert read(saved.getvalue())["a"].counts().tolist() == [0]


def test_a_chart_and_a_vast_sheet_do_not_stop_another(read):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("s")
        sheet.write_row("A1", ["x", "a"])
        sheet.merge_range("A2:A3", "both")
        sheet.write_column("B2", [1, True])
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=s!$B$2:$B$3"})
        book.add_chartsheet("chart").set_chart(chart)
        book.add_worksheet("vast").write("XFD10000", 1)
    found = read(file.getvalue(), sheet="s")
    assert (found["x"].texts(), found["a"].texts()) == (["both", "both"], ["1", "True"])
    with pytest.raises(InputError, match="is empty"):
        read(file.getvalue(), sheet="chart")
