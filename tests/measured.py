"""Reading the tables that ``measure`` writes."""

import csv
import io


def columns_of(result):
    header, *rows = csv.reader(io.StringIO(result.stdout), delimiter="\t", strict=True)
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
