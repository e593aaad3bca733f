package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.List;

/** Writes loops whose end depends on other work-items, though what they leave does not. */
final class Waits {
    static final String LOCKS = "locks";

    private static final int LOCK_COUNT = 3;

    private final Generation the;

    Waits(Generation generation) {
        the = generation;
    }

    void declare() {
        for (String name : List.of(LOCKS, "jobs", "totals")) {
            var zeros = new Parameter.Data(ScalarType.UINT, LOCK_COUNT + 1, List.of(0L));
            the.everywhere.add(
                    new Parameter(
                            name,
                            "volatile global uint *" + name,
                            name,
                            new Parameter.Buffer(zeros),
                            true));
        }
    }

    Code loop(Scope scope) {
        return the.dice.percent(70) ? locked(scope) : queued();
    }

    /** A sum in two steps, which is right only if the lock keeps others out between them. */
    private Code locked(Scope scope) {
        return Code.statement(
                """
                {
                uint which = $0, amount = $1;
                while (atomic_cmpxchg(&locks[which], 0, 1) != 0);
                mem_fence(CLK_GLOBAL_MEM_FENCE);
                atomic_xchg(&totals[which], atomic_or(&totals[which], 0) + amount);
                mem_fence(CLK_GLOBAL_MEM_FENCE);
                atomic_xchg(&locks[which], 0);
                }\
                """,
                the.indices.below(LOCK_COUNT, scope),
                the.expressions.of(Numeric.UINT, scope));
    }

    /** Whoever takes a job does the same with it, and each loop ends on one ticket too many. */
    private Code queued() {
        return Code.statement(
                "for (uint job; (job = atomic_inc(jobs)) < w + 40;) atomic_add(totals + 3, job * job);");
    }
}
