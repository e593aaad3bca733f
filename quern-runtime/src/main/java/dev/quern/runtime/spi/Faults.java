package dev.quern.runtime.spi;

import dev.quern.builtin.Mangler;
import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The errors that end a launch, in the same words on every device. */
public final class Faults {
    private Faults() {}

    /** A bad access. One that lies inside its target is a write to read-only memory. */
    public static KernelFault badAccess(
            String kernel, @Nullable Location location, AccessFault access) {
        return new KernelFault(ErrorCode.BAD_ACCESS, kernel, location, describe(access), access);
    }

    /** A read that gave zero, in a launch that went on. */
    public static KernelFault toleratedRead(
            String kernel, @Nullable Location location, AccessFault access) {
        String problem = describe(access) + "; what lies outside reads as zero";
        return new KernelFault(ErrorCode.BAD_ACCESS, kernel, location, problem, access);
    }

    /** One tolerated read too many. A search that has left its buffer would never end on zeros. */
    public static KernelFault runawayRead(
            String kernel, @Nullable Location location, AccessFault access) {
        String problem = describe(access) + ", after so many such reads that it may never stop";
        return new KernelFault(ErrorCode.BAD_ACCESS, kernel, location, problem, access);
    }

    /** The calls that led to a location, each on a new line. */
    public static String calls(@Nullable Location location) {
        if (location == null) return "";
        var lines = new StringBuilder();
        for (Location.Call call : location.calls())
            lines.append("\n  ").append(describe(sourceName(call), call.site()));
        return lines.toString();
    }

    /** A call in words. Its site is null if it could be any of several. */
    public static String describe(String function, @Nullable Object site) {
        return "in '"
                + function
                + "', called "
                + (site == null
                        ? "from one of several places; the debug device tells which"
                        : "at " + site);
    }

    /** The callee as the user wrote it, without its mangling or the suffix of a copy. */
    public static String sourceName(Location.Call call) {
        String name = Mangler.baseName(call.function());
        int dot = name.indexOf('.');
        return dot > 0 ? name.substring(0, dot) : name;
    }

    /** What a bad access did, in words. */
    public static String describe(AccessFault access) {
        return "%s %s %s at %s %s"
                .formatted(
                        access.workItem() == null
                                ? "a work-item"
                                : "work-item " + access.workItem(),
                        access.isWrite() ? "writes" : "reads",
                        bytes(access.size()),
                        access.offset() == Long.MAX_VALUE
                                ? "an offset of 2^47 or more"
                                : "offset " + access.offset(),
                        target(access));
    }

    private static String target(AccessFault access) {
        String name = "'" + access.name() + "'";
        return switch (access.target()) {
            case ARGUMENT -> "of argument " + name + violation(access);
            case VARIABLE -> "of variable " + name + violation(access);
            case SHARED -> "of the shared memory at " + access.name() + violation(access);
            case NULL ->
                    access.name().isEmpty()
                            ? "from a null pointer"
                            : "of argument " + name + ", which is null";
            case UNKNOWN -> "through a pointer to no buffer or variable";
        };
    }

    private static String violation(AccessFault access) {
        if (access.offset() >= 0 && access.offset() <= access.targetSize() - access.size()) {
            return access.target() == AccessFault.Target.ARGUMENT
                    ? ", which is constant or read-only"
                    : ", which is constant";
        }
        return ", which has " + bytes(access.targetSize()) + " (out of bounds)";
    }

    private static String bytes(long count) {
        return count == 1 ? "1 byte" : count + " bytes";
    }

    /** Two work-items of one group wait at different barriers. */
    public static KernelFault divergentBarrier(
            String kernel,
            ItemId first,
            @Nullable Location firstBarrier,
            ItemId second,
            @Nullable Location secondBarrier) {
        String other =
                secondBarrier == null
                        ? "another"
                        : firstBarrier != null && secondBarrier.place().equals(firstBarrier.place())
                                ? "the same one, through another call"
                                : "the one at " + secondBarrier;
        String problem =
                "divergent barrier: work-item %s waits at this barrier, but work-item %s at %s"
                        .formatted(first, second, other);
        return new KernelFault(ErrorCode.DIVERGENT_BARRIER, kernel, firstBarrier, problem);
    }

    /** An access that must be aligned was not. */
    public static KernelFault misaligned(
            String kernel, @Nullable Location location, ItemId item, int alignment) {
        String problem =
                "work-item "
                        + item
                        + " accesses an address that is not a multiple of "
                        + alignment
                        + ", as its type requires (misaligned)";
        return new KernelFault(ErrorCode.BAD_ACCESS, kernel, location, problem);
    }

    /** A work-item reached an {@code unreachable} instruction. */
    public static KernelFault unreachable(String kernel, @Nullable Location location, ItemId item) {
        String problem =
                "work-item " + item + " reached a trap, or code that is declared unreachable";
        return new KernelFault(ErrorCode.UNREACHABLE, kernel, location, problem);
    }

    /** The launch ran to its end, but these bugs were seen. */
    public static KernelFault bugsFound(String kernel, List<Bug> bugs) {
        var problem =
                new StringBuilder(bugs.size() == 1 ? "1 bug" : bugs.size() + " bugs")
                        .append(" found");
        for (Bug bug : bugs) problem.append('\n').append(bug).append(calls(bug.site().location()));
        return new KernelFault(ErrorCode.BUGS_FOUND, kernel, null, problem.toString()).with(bugs);
    }

    /** The kernel needs too many of {@code what}, such as "bytes of local memory". */
    public static KernelFault limit(String kernel, String what, long needed, long limit) {
        String problem = "needs " + needed + " " + what + ", but the limit is " + limit;
        return new KernelFault(ErrorCode.LIMIT, kernel, null, problem);
    }
}
