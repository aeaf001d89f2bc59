import pytest

from energy_ls.cost.estimates import method_cost
from tests.cost.support import load_priced
from tests.support import method_named

SOURCE = """
int factorial(int n) { if (n == 0) return 1; return n * factorial(n - 1); }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int is_even(int n) { if (n == 0) return 1; return is_odd(n - 1); }
int is_odd(int n) { if (n == 0) return 0; return is_even(n - 1); }
int search(int a[], int n, int x) {
    int lo = 0, hi = n - 1;
    while (lo <= hi) {
        int mid = (lo + hi) / 2;
        if (a[mid] == x) return mid;
        if (a[mid] < x) lo = mid + 1; else hi = mid - 1;
    }
    return -1;
}
void merge(int a[], int t[], int lo, int mid, int hi) {
    int i = lo, j = mid + 1, k = lo;
    while (i <= mid && j <= hi) { if (a[i] <= a[j]) t[k++] = a[i++]; else t[k++] = a[j++]; }
    while (i <= mid) t[k++] = a[i++];
    while (j <= hi) t[k++] = a[j++];
    for (k = lo; k <= hi; k++) a[k] = t[k];
}
void merge_sort(int a[], int t[], int lo, int hi) {
    if (lo >= hi) return;
    int mid = (lo + hi) / 2;
    merge_sort(a, t, lo, mid);
    merge_sort(a, t, mid + 1, hi);
    merge(a, t, lo, mid, hi);
}
void bubble(int a[], int n) {
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n - 1 - i; j++)
            if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
}
void product(int a[], int b[], int c[], int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
int fir(int x, int taps[], int state[], int n) {
    int y = 0;
    for (int j = n - 1; j != 0; j--) { state[j] = state[j - 1]; y += taps[j] * state[j]; }
    state[0] = x;
    return y + taps[0] * x;
}
int biquads(int x, int c[], int s[], int banks) {
    for (int b = 0; b < banks; b++) {
        int y = c[5 * b] * x + s[2 * b];
        for (int k = 0; k < 2; k++) s[2 * b + k] = c[5 * b + 1 + k] * x - c[5 * b + 3 + k] * y;
        x = y >> 4;
    }
    return x;
}
void window(int a[], int n) {
    int j = 0;
    for (int i = 0; i < n; i++) while (j < n && a[j] < a[i]) j++;
}
"""
# The degree and the power of the logarithm, for the upper and the lower bound.
GROWTH = {
    "factorial": ((1, 0), (1, 0)),
    "fibonacci": ((None, 0), (None, 0)),
    "is_even": ((1, 0), (1, 0)),
    "search": ((0, 1), (0, 0)),
    "merge_sort": ((1, 1), (1, 1)),
    "bubble": ((2, 0), (2, 0)),
    "product": ((3, 0), (3, 0)),
    "fir": ((1, 0), (1, 0)),
    "biquads": ((1, 0), (1, 0)),
    "window": ((1, 0), (1, 0)),
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    files = {"A.java": f"class A {{ {SOURCE} }}", "a.xc": f"int is_odd(int n);\n{SOURCE}"}
    return load_priced(tmp_path_factory.mktemp("textbook"), files).program


@pytest.mark.parametrize("owner", ["A.", ""], ids=["java", "xc"])
@pytest.mark.parametrize("name", GROWTH)
def test_growth_is_that_of_the_textbook(program, owner, name):
    estimate = method_cost(program, method_named(program, owner + name))
    assert estimate.status == "bounded"
    assert tuple((each.degree, each.log_degree) for each in (estimate.upper, estimate.lower)) == GROWTH[name]


def test_fibonacci_grows_as_the_golden_ratio(program):
    upper = method_cost(program, method_named(program, "A.fibonacci")).upper
    assert upper.at({"n": 31}).nj / upper.at({"n": 30}).nj == pytest.approx(1.618, abs=1e-3)
