"""A budget does not hold without a word where the cost rests on something that its premise cannot limit."""

import pytest

from energy_ls.cost.budgets import budgets_of
from tests.support import load_snapshot, method_named

CAPACITY = "a hash table is no larger than its entries need"
GROWTH = "growing a collection is amortised"

# The parameters, the body, and what the verdict has to assume. `m` has three entries at most.
ASSUMING = [
    ("HashMap<Integer, Integer> m", "m.clear();", CAPACITY),
    ("HashMap<Integer, Integer> m", "for (int v : m.values()) s += v;", CAPACITY),
    ("Map<Integer, Integer> m", "m.forEach((k, v) -> { s++; });", CAPACITY),
    ("Map<Integer, Integer> m", "m.containsValue(3);", CAPACITY),
    ("Map<Integer, Integer> m, Map<Integer, Integer> to", "to.putAll(m);", CAPACITY),
    ("Set<Integer> m", "new ArrayList<>(m);", CAPACITY),
    ("Set<Integer> m", "empty(m);", CAPACITY),
    ("Collection<Integer> m", "m.toArray();", CAPACITY),
    ("List<Integer> m, Iterator<Integer> other", "other.next();", CAPACITY),
    ("IntMap<String> m", "m.clear();", CAPACITY),
    ("IntMap<String> m", "for (IntMap.Entry<String> each : m) s++;", CAPACITY),
    ("List<Integer> m, List<Integer> to", "to.addAll(m);", GROWTH),
    ("Array<String> m", "m.add(null, null);", GROWTH),
    ("Array<String> m", "m.pop();", "no Array is changed between its begin() and end()"),
    ("List<Integer> m", "m.clear();", "a List is not a part of another"),
    ("SortedMap<Integer, Integer> m", "m.size();", "a sorted collection is not a range of another"),
    ("ObjectMap<Integer, Integer> m", "m.remove(1);", "an ObjectMap or ObjectSet is not an ordered one"),
    ("List<Integer> m, Pool<int[]> pool", "pool.obtain();", "a Pool builds no object by reflection"),
]
PLAIN = [
    ("ArrayList<Integer> m", "m.clear();"),
    ("List<Integer> m", "for (int v : m) s += v;"),
    ("TreeSet<Integer> m", "for (int v : m) s += v;"),
    ("List<Integer> m", "m.iterator().next();"),
]
GROWING = [
    ("List<Integer> m, List<Integer> all", "if (m.size() == 0) all.removeAll(m);"),
    ("List<Integer> m, com.badlogic.gdx.utils.Queue<String> q", "q.removeIndex(q.size - 1);"),
    ("List<Integer> m, OrderedMap<Integer, Integer> all", "all.remove(1);"),
    ("List<Integer> m, java.util.concurrent.CopyOnWriteArraySet<Integer> all", "all.contains(1);"),
    ("List<Integer> m, StringBuilder part", '"".contains(part);'),
    ("Map<Integer, String> m, String value", "m.remove(1, value);"),
    ("List<Integer> m, String pattern", '"a b".split(pattern);'),
    ("List<Integer> m, com.badlogic.gdx.maps.MapProperties all, String key", "all.get(key);"),
]
# For -1 <= n <= 5.
SIZES = {
    "memset(a, 0, n);": "undecided",
    "memcpy(a, b, n);": "undecided",
    "memcmp(a, b, n);": "undecided",
    "memset(a, 0, -1);": "undecided",
    "memset(a, 0, n % 4);": "undecided",
    "if (n >= 0) memmove(a, b, (n - 1) * sizeof(int));": "undecided",
    "wipe(a, n);": "undecided",
    "wipe_signed(a, n);": "undecided",
    "memset(a, 0, n + 1);": "holds",
    "if (n > 0) memset(a, 0, n);": "holds",
    "if (n > 0) wipe_signed(a, n);": "holds",
    "for (int i = 0; i < n; i++) memset(a, 0, n - i);": "holds",
}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    cases = [each[:2] for each in (*ASSUMING, *PLAIN, *GROWING)]
    java = "\n".join(
        f"// energy: check (m.size() <= 3) ==> (energy <= 50 uJ)\nvoid f{at}({parameters}) {{ {body} }}"
        for at, (parameters, body) in enumerate(cases)
    )
    xc = "\n".join(
        f"// energy: check (-1 <= n <= 5) ==> (energy <= 50 uJ)\nvoid g{at}(char a[], char b[], int n) {{ {body} }}"
        for at, body in enumerate(SIZES)
    )
    files = {
        "A.java": f"""import java.util.*; import com.badlogic.gdx.utils.*;
            class A {{ long s; Array<String> actors = new SnapshotArray<>();
            void empty(Set<Integer> all) {{ all.clear(); }}
            Object head(List<Integer> all) {{ return all.subList(0, 1); }}\n{java}\n}}""",
        "a.xc": f"""void wipe(char a[], unsigned n) {{ memset(a, 0, n); }}
            void wipe_signed(char a[], int n) {{ wipe(a, n); }}\n{xc}""",
    }
    program = load_snapshot(tmp_path_factory.mktemp("hidden"), files).program
    names = {body: f"g{at}" for at, body in enumerate(SIZES)} | {case: f"A.f{at}" for at, case in enumerate(cases)}
    return lambda case: budgets_of(program, method_named(program, names[case]))[0].judgement


@pytest.mark.parametrize(("parameters", "body", "assumption"), ASSUMING)
def test_a_verdict_names_the_state_that_it_assumes(judged, parameters, body, assumption):
    judgement = judged((parameters, body))
    assert judgement.verdict == "holds"
    assert assumption in judgement.assumes


@pytest.mark.parametrize("case", PLAIN)
def test_a_list_or_a_tree_needs_no_assumption(judged, case):
    assert (judged(case).verdict, judged(case).assumes) == ("holds", ())


@pytest.mark.parametrize("case", GROWING)
def test_work_on_an_operand_that_the_premise_leaves_open_counts(judged, case):
    assert judged(case).doubt == "exceeded"


@pytest.mark.parametrize("body", SIZES)
def test_the_size_given_to_a_routine_is_unsigned(judged, body):
    assert judged(body).verdict == SIZES[body]


@pytest.mark.parametrize(
    ("premise", "method", "name"),
    [
        ("q.n", "void f(Q q) { P p = q; for (int i = 0; i < p.n; i++) s += i; }", "((P) q).n"),
        ("n", "void f() { for (int i = 0; i < super.n; i++) s += i; }", "((P) this).n"),
        ("most", "void f() { for (int i = 0; i < P.most; i++) s += i; }", "P.most"),
    ],
)
def test_a_hidden_field_has_a_name_of_its_own(tmp_path, premise, method, name):
    source = f"""class P {{ int n; static int most; }}
        class Q extends P {{ int n; static int most; long s;
        // energy: check ({premise} <= 5) ==> (energy <= 5 uJ)
        {method} }}"""
    program = load_snapshot(tmp_path, {"Q.java": source}).program
    witness = budgets_of(program, method_named(program, "Q.f"))[0].judgement.witness
    assert witness[premise] <= 5 < witness[name]


def test_a_premise_can_limit_what_remains_in_a_buffer(tmp_path):
    source = """class A { long s;
        // energy: check (in.remaining() <= 3) ==> (energy <= 5 uJ)
        void f(java.nio.ByteBuffer in) { for (int i = in.remaining(); i > 0; i--) s++; } }"""
    program = load_snapshot(tmp_path, {"A.java": source}).program
    judgement = budgets_of(program, method_named(program, "A.f"))[0].judgement
    assert (judgement.symbol, judgement.verdict) == ("in.remaining()", "holds")
