package dev.quern.eval;

/**
 * A decoded function. Nothing is recursive, so its registers and private bytes have fixed
 * addresses, above those of everything that it calls.
 *
 * @param entry its first step
 * @param parameters the first of the registers that take its arguments, lane after lane
 * @param result the first register of its result
 * @param depth the length of its longest chain of calls, itself included
 * @param usesSubGroups whether it can reach a sub-group operation
 */
record Routine(
        int entry,
        int parameters,
        int result,
        int registerEnd,
        long privateEnd,
        int depth,
        boolean usesSubGroups) {}
