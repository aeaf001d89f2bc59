"""A true bound that says nothing of the program is not shown as one."""

import pytest

from tests.cost.support import cost_of

SPIN = """static long ticks; static void spin(int n) { for (int i = 0; i < n; i++) ticks++; }
    static int twoBytes(byte[] b) { return (b[0] & 0xff) << 8 | b[1] & 0xff; }"""
TICKS = {"add.long": 1}

THREE_WAY = """static void sort(int[] a, int lo, int hi) {
    if (hi <= lo) return;
    int lt = lo, gt = hi, v = a[lo], i = lo + 1;
    while (i <= gt) { ticks++; if (a[i] < v) { lt++; i++; } else if (a[i] > v) gt--; else i++; }
    sort(a, lo, lt - 1);
    sort(a, gt + 1, hi);
}"""
DUAL_PIVOT = """static void sort(int[] a, int lo, int hi) {
    if (hi <= lo) return;
    int lt = lo + 1, gt = hi - 1, i = lo + 1;
    while (i <= gt) { ticks++; if (a[i] < a[lo]) { lt++; i++; } else if (a[hi] < a[i]) gt--; else i++; }
    sort(a, lo, lt - 2);
    sort(a, lt, gt);
    sort(a, gt + 2, hi);
}"""


def cost(directory, statements, more=""):
    return cost_of(directory, f"{SPIN} {more} static void f(int[] a, byte[] b) {{ {statements} }}", TICKS)


@pytest.mark.parametrize(
    "statements",
    [
        "int k = a[0] >>> 5; for (int i = 0; i < k; i++) ticks++;",
        "int w = (b[0] & 0xff) << 8 | (b[1] & 0xff); for (int i = 0; i < w; i++) ticks++;",
        "spin(twoBytes(b));",
        "spin(a[0] & 0x7fffffff);",
        "spin((char) a[0]);",
        "spin((short) a[0]);",
        "spin(1 << (a[0] & 31));",
        "spin(Math.min(a[0], 1 << 30));",
        "spin(Integer.MAX_VALUE);",
        "int k = 2 * a.length; if (a[0] < 0) k = Integer.MAX_VALUE; spin(k);",
        "int k = a[0] > 0 ? a.length : Integer.MAX_VALUE - 8; for (int i = 0; i < k; i++) ticks++;",
        "spin(1 << (a[0] > 0 ? a.length : 30));",
        "for (int i = 0; a[i] != 0; i++) spin(1 << (a[0] > 0 ? i : 30));",
        "for (int i = 0; i < Integer.MAX_VALUE; i++) { ticks++; if (a[i] == 0) break; }",
    ],
)
def test_the_range_of_a_type_is_no_bound(tmp_path, statements):
    estimate = cost(tmp_path, statements)
    assert estimate.status == "unknown"
    assert estimate.upper.typical_nj <= 2


@pytest.mark.parametrize(
    ("statements", "most"),
    [
        ("spin(a[0] & 1023);", 1023),
        ("spin(b[0] & 0xff);", 255),
        ("spin(a[0] >>> 28);", 15),
        ("spin((a[0] & 0xf000) >> 12);", 15),
        ("spin(a.length & 0xffff);", 40),
        ("spin((short) a.length);", 40),
        ("spin(a[0] > 0 ? 1000000 : 10);", 1_000_000),
        ("spin(1000000000);", 1_000_000_000),
        ("for (int k = a[0] >>> 1; k > 0; k >>= 1) ticks++;", 31),
    ],
)
def test_a_limit_of_the_program_is_one(tmp_path, statements, most):
    estimate = cost(tmp_path, statements)
    assert (estimate.status, estimate.upper.at({"a.length": 40}).nj) == ("bounded", most)


@pytest.mark.parametrize("sort", [THREE_WAY, DUAL_PIVOT], ids=["three-way", "dual-pivot"])
def test_a_quicksort_is_quadratic(tmp_path, sort):
    estimate = cost(tmp_path, "sort(new int[300], 0, 299);", sort)
    assert estimate.status == "bounded"
    assert 300 * 299 / 4 <= estimate.upper.at({}).nj <= 300 * 300


def test_parts_that_may_overlap_get_no_exponential_bound(tmp_path):
    overlapping = THREE_WAY.replace("sort(a, gt + 1, hi)", "sort(a, lo + 1, gt)")
    estimate = cost(tmp_path, "sort(a, 0, 299);", overlapping)
    assert estimate.status == "unknown"
    assert estimate.upper.typical_nj < 1000


def test_a_constant_made_of_the_librarys_is_a_number_and_no_input(tmp_path):
    constants = "static final int FEW = Byte.MAX_VALUE + 2, SOFT = Integer.MAX_VALUE - 8; static final long ALL = SOFT;"
    assert cost(tmp_path, "spin(FEW);", constants).upper.at({}).nj == 129
    capped = cost(tmp_path, "if (a[0] < ALL) spin(Math.min(a[0], (int) ALL));", constants)
    assert (capped.status, len(capped.upper.symbols)) == ("unknown", 0)
