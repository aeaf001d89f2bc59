/** One workload. Its constructor is neither timed nor counted, and each run does the same work on average. */
abstract class Case {
    /** Where a result goes, so that no compiler can drop the work behind it. */
    static volatile long result;

    abstract void run();
}
