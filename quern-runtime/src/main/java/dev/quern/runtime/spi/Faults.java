package dev.quern.runtime.spi;

import dev.quern.ir.Location;
import dev.quern.runtime.BadAccess;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.LaunchException.Kind;
import dev.quern.runtime.WorkItem;

import org.jspecify.annotations.Nullable;

/** The errors that end a launch, in the same words on every device. */
public final class Faults {
    private Faults() {}

    /** A bad access. One that lies inside its target is a write to constant memory. */
    public static LaunchException badAccess(
            String kernel, @Nullable Location location, BadAccess access) {
        return new LaunchException(Kind.BAD_ACCESS, kernel, location, describe(access), access);
    }

    /** What a bad access did, in words. */
    public static String describe(BadAccess access) {
        return "work-item %s %s %s at %s %s"
                .formatted(
                        access.workItem(),
                        access.isWrite() ? "writes" : "reads",
                        bytes(access.size()),
                        access.offset() == Long.MAX_VALUE
                                ? "an offset of 2^47 or more"
                                : "offset " + access.offset(),
                        target(access));
    }

    private static String target(BadAccess access) {
        String name = "'" + access.name() + "'";
        return switch (access.target()) {
            case ARGUMENT -> "of argument " + name + violation(access);
            case VARIABLE -> "of variable " + name + violation(access);
            case NULL ->
                    access.name().isEmpty()
                            ? "from a null pointer"
                            : "of argument " + name + ", which is null";
            case UNKNOWN -> "through a pointer to no buffer or variable";
        };
    }

    private static String violation(BadAccess access) {
        if (access.offset() >= 0 && access.offset() <= access.targetSize() - access.size()) {
            return ", which is constant";
        }
        return ", which has " + bytes(access.targetSize()) + " (out of bounds)";
    }

    private static String bytes(long count) {
        return count == 1 ? "1 byte" : count + " bytes";
    }

    /** Two work-items of one group wait at different barriers. */
    public static LaunchException divergentBarrier(
            String kernel,
            WorkItem first,
            @Nullable Location firstBarrier,
            WorkItem second,
            @Nullable Location secondBarrier) {
        String other =
                secondBarrier == null
                        ? "another"
                        : secondBarrier.equals(firstBarrier)
                                ? "the same one, through another call"
                                : "the one at " + secondBarrier;
        String problem =
                "divergent barrier: work-item %s waits at this barrier, but work-item %s at %s"
                        .formatted(first, second, other);
        return new LaunchException(Kind.DIVERGENT_BARRIER, kernel, firstBarrier, problem, null);
    }

    /** An access that must be aligned was not. */
    public static LaunchException misaligned(
            String kernel, @Nullable Location location, WorkItem item, int alignment) {
        String problem =
                "work-item "
                        + item
                        + " accesses an address that is not a multiple of "
                        + alignment
                        + ", as its type requires (misaligned)";
        return new LaunchException(Kind.BAD_ACCESS, kernel, location, problem, null);
    }

    /** A work-item reached an {@code unreachable} instruction. */
    public static LaunchException unreachable(
            String kernel, @Nullable Location location, WorkItem item) {
        String problem =
                "work-item " + item + " reached a trap, or code that is declared unreachable";
        return new LaunchException(Kind.UNREACHABLE, kernel, location, problem, null);
    }

    /** The kernel needs too many of {@code what}, such as "bytes of local memory". */
    public static LaunchException limit(String kernel, String what, long needed, long limit) {
        String problem = "needs " + needed + " " + what + ", but the limit is " + limit;
        return new LaunchException(Kind.LIMIT, kernel, null, problem, null);
    }
}
