package dev.quern.vulkan;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.eval.Pointers;
import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** Turns the record that a work-item leaves of its fault into an exception. */
final class FaultReport {
    private record Target(AccessFault.Target kind, String name, long size, boolean isReadOnly) {}

    private FaultReport() {}

    /** The bytes that a pointer argument may reach. */
    static long sizeOf(Argument argument) {
        return switch (argument) {
            case Argument.LocalMemory(long size) -> size;
            case Argument.Memory(Storage storage) -> storage.size();
            default -> 0;
        };
    }

    static KernelFault of(
            KernelInfo kernel, List<BoundsChecks.Site> sites, MemorySegment record, Launch launch) {
        var item = new ItemId(id(record, 0), id(record, 1), id(record, 2));
        BoundsChecks.Site site = sites.get(record.get(ValueLayout.JAVA_INT, BoundsChecks.SITE) - 1);
        long offset = record.get(ValueLayout.JAVA_LONG, BoundsChecks.OFFSET);
        if (site instanceof BoundsChecks.Runaway(BoundsChecks.Access read))
            return Faults.runawayRead(
                    kernel.name(),
                    site.location(),
                    faultOf(read, describe(read.target(), kernel, launch), offset, item));
        if (!(site instanceof BoundsChecks.Access access))
            return Faults.unreachable(kernel.name(), site.location(), item);

        Target target = describe(access.target(), kernel, launch);
        boolean isInside = offset >= 0 && offset <= target.size() - access.size();
        if (isInside && !(access.isWrite() && target.isReadOnly()))
            return Faults.misaligned(kernel.name(), site.location(), item, access.alignment());
        return Faults.badAccess(
                kernel.name(), site.location(), faultOf(access, target, offset, item));
    }

    /** The tolerated read that has left a note. */
    static KernelFault ofNote(
            KernelInfo kernel, BoundsChecks.Access read, long note, Launch launch) {
        Target target = describe(read.target(), kernel, launch);
        return Faults.toleratedRead(
                kernel.name(),
                read.location(),
                faultOf(read, target, note ^ BoundsChecks.NOTED, null));
    }

    private static AccessFault faultOf(
            BoundsChecks.Access access, Target target, long offset, @Nullable ItemId item) {
        return new AccessFault(
                target.kind(),
                target.name(),
                target.size(),
                Pointers.reported(offset),
                access.size(),
                access.isWrite(),
                item);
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
                                ? AccessFault.Target.NULL
                                : AccessFault.Target.ARGUMENT,
                        kernel.parameters().get(ordinal).name(),
                        sizeOf(argument),
                        false);
            }
            case BoundsChecks.Variable(String name, long size, boolean isReadOnly) ->
                    new Target(AccessFault.Target.VARIABLE, name, size, isReadOnly);
            case BoundsChecks.Nothing.NULL -> new Target(AccessFault.Target.NULL, "", 0, false);
            case BoundsChecks.Nothing.UNKNOWN ->
                    new Target(AccessFault.Target.UNKNOWN, "", 0, false);
        };
    }
}
