package dev.quern.fuzz.kernel;

/**
 * What a kernel may contain. Each draws a few, because a fault often needs much of one thing and
 * none of another (Groce and others, "Swarm testing", 2012).
 */
enum Feature {
    VECTORS(35),
    FLOATS(35),
    DIVISION(35),
    BUILTINS(35),
    BRANCHES(75),
    LOOPS(65),
    JUMPS(45),
    GOTO(20),
    SWITCH(20),
    CALLS(25),
    AGGREGATES(25),
    ARRAYS(30),
    POINTERS(25),
    CASTS(25),
    ATOMICS(20),
    GROUPS(25),
    SWEEPS(45),
    BARRIERS(30),
    /** Only with barriers. */
    SUB_GROUPS(25),
    /** Loops that take a lock, or take jobs from a counter. */
    WAITING(5),
    IMAGES(12),
    /** {@code vload_half} and {@code vstore_half}. */
    HALVES(8),
    PRINTF(5),
    /** Inputs that are too short, for a launch that tolerates bad reads. */
    BAD_READS(10),
    /** A tall range with a product in it, and nothing that keeps its rows from running together. */
    ROWS(18);

    final int percent;

    Feature(int percent) {
        this.percent = percent;
    }
}
