import gzip
import io

import numpy as np
import pytest

from verisci.datafile import read_file, sources
from verisci.errors import InputError, LimitError
from verisci.fitting.observations import observations

Z = [1.5, -0.25, 12.125]


@pytest.fixture
def read(tmp_path):
    def run(content, column=None, se=None, label=None, sheet=None):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return observations(read_file(path, sheet), column, se, label)

    return run


@pytest.mark.parametrize(
    "content",
    [
        "1.5\n-0.25\n12.125",
        "\ufeffZ\r\n1.5\r\n\r\n-0.25\r\n12.125\r\n\r\n",
        "z\r1.5\r-0.25\r12.125\r",
        "z\n1,5\n−0,25\n12,125\n",
        "z,\n+1.5,\n-.25,\n1.2125E1,\n",
        "Prostate study\n\nz\n1.5\n-0.25\n12.125\n",
        "# made in 2020\n# z\n1.5\n-0.25\n12.125\n",
        '"","x"\n"1",1.5\n"2",-0.25\n"3",12.125\n',
        '"x"\n"1" 1.5\n"2" -0.25\n"3" 12.125\n',
        ",0\n0,1.5\n1,-0.25\n2,12.125\n",
        "stat\nA\t1.5\nB\t-0.25\nC\t12.125\n",
        "gene;z\na, b;1,5\nb;-0,25\n;\nc;12,125\n",
        'gene,z\n"a;b","1,5"\n"b\nb","-0,25"\nc,"12,125"\n',
        "gene, z\ngene 1, 1.5\ngene 2, -0.25\ngene 3, 12.125\n",
        "gene 1\t1.5\ngene 2\t-0.25\ngene 3\t12.125\n",
        "  SNP      Z \n a|1    1.5 \n\n b|2  -0.25 \n c|3 12.125 \n",
        "gene\t\tz\na\t\t1.5\nlong_name\t-0.25\nc\t\t12.125\n",
        'My results,\nYear:,2024\n,\ngene,z\n5" nail,1.5\nb,-0.25\nc,12.125\n',
        "#1,1.5\n#2,-0.25\n#3,12.125\n",
        "#CHROM\tZ\nchr1\t1.5\nchr1\t-0.25\nchrX\t12.125\n",
        gzip.compress(b"z\n1.5\n-0.25\n12.125\n", mtime=0),
    ],
)
def test_each_form_gives_the_same_scores(read, content):
    found = read(content)
    assert (found.scores.tolist(), found.places.tolist(), found.dropped) == (Z, [0, 1, 2], 0)


def test_only_a_missing_estimate_or_error_drops_a_row(read):
    found = read(
        "id,b,SE,n\na,NA,1,5\nb,2,#NA,5\nNA,3,2,\nd,,1,5\ne,NaN,0,5\nf,1,4,NA\n", "B", "se"
    )
    assert (found.scores.tolist(), found.places.tolist(), found.dropped) == ([1.5, 0.25], [2, 5], 4)
    assert found.labels[2] == "NA"


def test_thousands_are_read_where_they_are_certain(read):
    assert read('a,z\nx,"1,234.5"\ny,0.5\n').scores.tolist() == [1234.5, 0.5]
    assert read("a;z\nx;1.234,5\ny;0,5\nw;1\u00a0000\n").scores.tolist() == [1234.5, 0.5, 1000]


def test_rows_past_the_sample_are_read_and_checked_alike(read):
    body = "id,z\n" + "a,0.5\n" * 1000
    assert read(body + "\n,\nb, 2\nc,NA\n").places[-1] == 1000
    with pytest.raises(InputError, match="row 1001 has more than 2 cells"):
        read(body + "b,1,5\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("z\n", "no rows of data"),
        ("z\nNA\nNA\n", "no row of"),
        ("z\nabc\n1.5\n2.5\n", "row 1, column z: 'abc' is not a number"),
        ("#DIV/0!\n1.5\n2.5\n", "row 1, column 1"),
        ("1.5x\n1.5\n2.5\n", "row 1, column 1"),
        ("z\n1.5\ninf\n", "row 2, column z: 'inf' is not a finite"),
        ("z\n1.5\n1e999\n", "row 2, column z: '1e999' is not a finite"),
        ("a,b\n1.5,2.5\n", "several numeric columns: a, b"),
        ("1,5\n-0,25\n", "one number or two"),
        ("gene,z\na,1,5\nb,-0,25\n", "one more cell than its header"),
        ("gene;z\na;1.234\nb;2.345\n", "decimals or thousands"),
        ('gene,z\na,"1,234"\nb,0.5\n', "decimals or thousands"),
        ("gene,2019\na,0.5\nb,1.5\nc,2.5\n", "could be a header or data"),
        ("id,z\n" + "".join(f"{i},x{i}\n" for i in range(9)), "counts the rows"),
        ("gene n z\n" + "a x 0.5\n" * 20 + "b 1.5\n", "row 21 has fewer than 3 cells"),
        ("gene,z\na,0.5\nb,1.5\nTotal,2\n", "looks like a summary"),
        ('gene,z\na,0.5\n"b,1.5\nc,1\n', "quotation mark"),
        ("gène,z\na,0.5\n".encode("latin-1"), "UTF-8"),
        ("z\n0.5\n".encode("utf-16"), "UTF-8"),
        (gzip.compress(b"z\n1.5\n" * 99, mtime=0)[:-9], "damaged"),
        (b"PK\x03\x04junk", "not a readable .xlsx"),
    ],
)
def test_a_bad_or_ambiguous_file_stops_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("cell", ["1.5x", "1 2", "1e", "--1", "0x10", "1.5.2", "1_0", "-", "1;2"])
def test_the_shortcut_for_one_column_accepts_no_more_than_the_usual_way(read, cell):
    with pytest.raises(InputError, match="row 401"):
        read("z\n" + "0.5\n" * 400 + f"\n \n{cell}\n")


def test_choosing_columns(read):
    content = "t,T,se,se\n1.5,2.5,1,0\n"
    assert [read(content, name).scores[0] for name in ("t", "T", 2)] == [1.5, 2.5, 2.5]
    for se, message in (
        ("se", "--se 3 or 4"),
        (4, "row 1, column se: .* above 0"),
        ("x", "no column"),
    ):
        with pytest.raises(InputError, match=message):
            read(content, "t", se)


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_npy(read):
    assert read(saved(np.array([*Z, np.nan], ">f4"))).scores.tolist() == Z
    assert read(saved(np.column_stack([Z, [2] * 3])), 1, 2).scores.tolist() == [z / 2 for z in Z]
    assert read(saved(np.array([("a", 1.5)], [("gene", "U3"), ("z", float)]))).labels[0] == "a"
    for bad in (np.array([{}]), np.zeros((2, 2, 2)), np.array([1j]), np.array([np.inf])):
        with pytest.raises(InputError):
            read(saved(bad))


def workbook(**sheets):
    xlsxwriter, stream = pytest.importorskip("xlsxwriter"), io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place + 1, 1, row)
    return stream.getvalue()


def test_xlsx(read):
    rows = [["Table S1"], [], ["gene", "z"], ["a", 1.23456789012345e-12], ["b", None], ["c", 2]]
    found = read(workbook(notes=[["Read me"]], data=rows))
    assert (found.scores.tolist(), found.dropped) == ([1.23456789012345e-12, 2], 1)
    two = workbook(first=rows, second=[[0.5]])
    assert read(two, sheet="second").scores.tolist() == [0.5]
    with pytest.raises(InputError, match=r"several sheets \(first, second\)"):
        read(two)


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 1000)
    with pytest.raises(LimitError):
        read(gzip.compress(b"1.5\n" * 1000))


@pytest.mark.parametrize("first", ["1..5", "--1.5", ".5x", "−1.5x", "l.5", "-O.25"])
def test_a_damaged_first_number_is_not_a_header(read, first):
    with pytest.raises(InputError, match="row 1, column 1"):
        read(f"{first}\n0.5\n1.5\n2.5\n")


def test_a_long_run_of_missing_values_is_not_a_header(read):
    found = read("NA\n" * 400 + "2.5\n")
    assert (found.dropped, found.places.tolist()) == (400, [400])


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("last", ["1,5", "1.5"])
def test_the_decimal_mark_may_first_show_past_the_sample(read, separator, last):
    content = "id;z\n" + "a;0\n" * 400 + f"b;{last}\n"
    assert read(content.replace(";", separator)).scores[-1] == 1.5


def test_an_array_with_a_damaged_header_is_refused(read):
    with pytest.raises(InputError, match="damaged"):
        read(b"\x93NUMPY\x01\x00\x10\x00{(((((((((((((((")
