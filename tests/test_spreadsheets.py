import csv

import pytest

from triadbot.spreadsheets import id_cell, spreadsheet, time_cell


def cells(*row):
    return list(csv.reader(spreadsheet(["column"], [row]).decode("utf-8-sig").splitlines(keepends=True)))[1]


def test_a_file_has_a_byte_order_mark_and_a_header():
    assert spreadsheet(["name", "score"], [["민수", 3]]) == "\ufeffname,score\r\n민수,3\r\n".encode()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"])
def test_a_name_that_begins_like_a_formula_stays_text(name):
    assert cells(name) == [f"'{name}"]


def test_numbers_stay_numbers_and_commas_stay_in_their_cell():
    assert cells(-3, 2.0, 2.5, None, 'Ada, "the" first') == ["-3", "2", "2.5", "", 'Ada, "the" first']


def test_ids_are_mentions_and_times_are_iso():
    assert cells(id_cell(2**62), id_cell(None), time_cell(86_400_999)) == [f"<@{2**62}>", "", "1970-01-02T00:00:00Z"]
