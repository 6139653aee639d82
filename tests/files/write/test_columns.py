import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ninand_sym.files.write.columns import arrow_array

KINDS = {
    "integer": (st.integers(-(2**63), 2**63 - 1), pa.int64()),
    "float": (st.floats(allow_nan=False), pa.float64()),
    "text": (st.text(), pa.string()),
}


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_arrays_are_those_that_pyarrow_makes(kind, data):
    cells, arrow_type = KINDS[kind]
    values = data.draw(st.lists(cells | st.none(), max_size=20))
    for column in (values, tuple(values), np.array(values, object)):
        (made := arrow_array(column, kind)).validate(full=True)
        assert made.equals(pa.array(values, arrow_type))


def test_a_strided_array_of_a_narrower_type():
    assert arrow_array(np.arange(6, dtype=np.uint8)[::-2], "integer").to_pylist() == [5, 3, 1]


def test_writing_loads_no_pandas(tmp_path):
    script = """
import sys, ninand_sym as ns
for kind in ("counts", "support", "formulas"):
    for ending in ("csv", "parquet"):
        ns.lookup_table(kind, 3).write(f"{sys.argv[1]}/{kind}.{ending}")
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
