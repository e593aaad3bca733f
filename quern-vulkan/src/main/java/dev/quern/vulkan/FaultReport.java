package dev.quern.vulkan;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.runtime.BadAccess;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.WorkItem;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.Storage;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Turns the record that a work-item leaves of its fault into an exception. */
final class FaultReport {
    private record Target(BadAccess.Target kind, String name, long size, boolean isReadOnly) {}

    private FaultReport() {}

    /** The bytes that a pointer argument may reach. */
    static long sizeOf(Argument argument) {
        return switch (argument) {
            case Argument.LocalMemory(long size) -> size;
            case Argument.Memory(Storage storage) -> storage.size();
            default -> 0;
        };
    }

    static LaunchException of(
            KernelInfo kernel, BoundsChecks checks, MemorySegment record, Launch launch) {
        var item = new WorkItem(id(record, 0), id(record, 1), id(record, 2));
        BoundsChecks.Site site = checks.site(record.get(ValueLayout.JAVA_INT, BoundsChecks.SITE));
        if (!(site instanceof BoundsChecks.Access access))
            return Faults.unreachable(kernel.name(), site.location(), item);

        Target target = describe(access.target(), kernel, launch);
        long offset = record.get(ValueLayout.JAVA_LONG, BoundsChecks.OFFSET);
        boolean isInside = offset >= 0 && offset <= target.size() - access.size();
        if (isInside && !(access.isWrite() && target.isReadOnly()))
            return Faults.misaligned(kernel.name(), site.location(), item, access.alignment());
        return Faults.badAccess(
                kernel.name(),
                site.location(),
                new BadAccess(
                        target.kind(),
                        target.name(),
                        target.size(),
                        offset,
                        access.size(),
                        access.isWrite(),
                        item));
    }

    private static long id(MemorySegment record, int dimension) {
        long at = BoundsChecks.WORK_ITEM + (long) Integer.BYTES * dimension;
        return Integer.toUnsignedLong(record.get(ValueLayout.JAVA_INT, at));
    }

    private static Target describe(BoundsChecks.Target target, KernelInfo kernel, Launch launch) {
        return switch (target) {
            case BoundsChecks.Argument(int ordinal) -> {
                Argument argument = launch.arguments().get(ordinal);

                yield new Target(
                        argument instanceof Argument.Null
                                ? BadAccess.Target.NULL
                                : BadAccess.Target.ARGUMENT,
                        kernel.parameters().get(ordinal).name(),
                        sizeOf(argument),
                        false);
            }
            case BoundsChecks.Variable(String name, long size, boolean isReadOnly) ->
                    new Target(BadAccess.Target.VARIABLE, name, size, isReadOnly);
            case BoundsChecks.Nothing.NULL -> new Target(BadAccess.Target.NULL, "", 0, false);
            case BoundsChecks.Nothing.UNKNOWN -> new Target(BadAccess.Target.UNKNOWN, "", 0, false);
        };
    }
}
