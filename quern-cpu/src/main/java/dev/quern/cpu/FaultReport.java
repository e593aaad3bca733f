package dev.quern.cpu;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** Turns the record that machine code leaves in a worker's block into an exception. */
final class FaultReport {
    private final CompiledKernel kernel;
    private final NdRange range;
    private final MemorySegment launch;
    private final MemorySegment worker;
    private final @Nullable RegionTable regions;
    private final long code;
    private final long row;

    FaultReport(Invocation invocation, MemorySegment launch, MemorySegment worker) {
        kernel = invocation.kernel;
        range = invocation.range;
        List<Argument> arguments = invocation.launch.arguments();
        regions =
                !arguments.isEmpty() && arguments.getLast() instanceof Argument.Regions shared
                        ? shared.table()
                        : null;
        this.launch = launch;
        this.worker = worker;
        row = field(WorkerBlock.FAULT, 0) >>> WorkerBlock.ROW_SHIFT;
        code = field(WorkerBlock.FAULT, 0) ^ (row << WorkerBlock.ROW_SHIFT);
    }

    /** Whether the worker stopped at a read so that other code could take over. */
    boolean asksForRestart() {
        return kernel.badReads == BadReads.RESTART
                && siteOf(code).kind() == FaultSite.Kind.RESTARTABLE_READ;
    }

    /** The number of the group that the worker stopped in. */
    long group() {
        long number = 0;
        for (int d : kernel.groupOrder.reversed())
            number = number * range.groups(d) + field(WorkerBlock.GROUP_ID, d);
        return number;
    }

    /** The number, in that group, of the chunk that stopped. */
    int chunk() {
        return worker.get(ValueLayout.JAVA_INT, WorkerBlock.CHUNK);
    }

    KernelFault toleratedRead(FaultSite site, long number, long offset) {
        AccessFault read = access(number, offset, site.size(), false, null);
        return Faults.toleratedRead(kernel.info.name(), site.location(), read);
    }

    /** Null if the worker only stopped because it was told to. */
    @Nullable KernelFault exception() {
        FaultSite site = siteOf(code);
        int lane = (int) (code >>> WorkerBlock.LANE_SHIFT) & 0xFF;
        long offset = field(WorkerBlock.FAULT_OFFSET, 0);
        String name = kernel.info.name();
        return switch (site.kind()) {
            case STOPPED -> null;
            case UNREACHABLE -> Faults.unreachable(name, site.location(), workItem(lane));
            case DIVERGENT_BARRIER ->
                    Faults.divergentBarrier(
                            name,
                            workItem(0),
                            site.location(),
                            inGroup(0, 0, 0),
                            siteOf(offset).location());
            case MISALIGNED ->
                    Faults.misaligned(name, site.location(), workItem(lane), site.size());
            case RUNAWAY_READ ->
                    Faults.runawayRead(
                            name,
                            site.location(),
                            access(
                                    code >>> WorkerBlock.NUMBER_SHIFT,
                                    offset,
                                    site.size(),
                                    false,
                                    workItem(lane)));
            case READ, RESTARTABLE_READ, WRITE -> badAccess(site, lane, offset);
        };
    }

    private FaultSite siteOf(long faultCode) {
        return kernel.sites.get((int) (faultCode & ((1 << WorkerBlock.LANE_SHIFT) - 1)) - 1);
    }

    private KernelFault badAccess(FaultSite site, int lane, long offset) {
        long number = code >>> WorkerBlock.NUMBER_SHIFT;
        Allocation target = allocation(number);
        long size = sizeOf(target, number);
        boolean isWrite = site.kind() == FaultSite.Kind.WRITE;
        boolean refused = isWrite && target != null && target.readOnly();
        if (lane == WorkerBlock.SOME_LANE) {
            for (lane = 0; !refused && offset >= 0 && offset <= size - site.size(); lane++)
                offset += site.stride();
        }
        if (target != null
                && target.kind() == Allocation.Kind.PRIVATE
                && offset >= 0
                && offset <= size - site.size())
            return Faults.misaligned(
                    kernel.info.name(),
                    site.location(),
                    workItem(lane),
                    WorkerBlock.COMMON_GRANULE);
        int bytes = site.size() / Math.max(1, site.parts().size());
        Location location = site.location();
        int laterRows = 0;
        if (!site.parts().isEmpty()) {
            int part = refused || offset < 0 || offset > size ? 0 : (int) ((size - offset) / bytes);
            location = site.parts().get(part).location();
            laterRows = site.parts().get(part).row();
            offset += (long) part * bytes;
        }
        return Faults.badAccess(
                kernel.info.name(),
                location,
                access(number, offset, bytes, isWrite, workItem(lane, laterRows)));
    }

    private @Nullable Allocation allocation(long number) {
        return kernel.allocations.stream()
                .filter(each -> each.number() == number)
                .findFirst()
                .orElse(null);
    }

    private AccessFault access(
            long number, long offset, int bytes, boolean isWrite, @Nullable ItemId item) {
        Allocation target = allocation(number);
        long address = regions == null ? 0 : regions.address(number);
        return new AccessFault(
                address != 0 ? AccessFault.Target.SHARED : kindOf(target, number),
                address != 0 ? RegionTable.nameOf(address) : target == null ? "" : target.name(),
                sizeOf(target, number),
                Pointers.reported(offset),
                bytes,
                isWrite,
                item);
    }

    private long sizeOf(@Nullable Allocation target, long number) {
        if (target != null) return target.sizeIn(launch);
        return regions == null ? 0 : regions.size(number);
    }

    private AccessFault.Target kindOf(@Nullable Allocation target, long number) {
        if (target == null)
            return number == 0 ? AccessFault.Target.NULL : AccessFault.Target.UNKNOWN;
        if (!target.isArgument()) return AccessFault.Target.VARIABLE;
        return launch.get(ValueLayout.JAVA_LONG, target.place() + LaunchBlock.POINTER) == 0
                ? AccessFault.Target.NULL
                : AccessFault.Target.ARGUMENT;
    }

    private ItemId workItem(int lane) {
        return workItem(lane, 0);
    }

    private ItemId workItem(int lane, int laterRows) {
        long x = field(WorkerBlock.LOCAL_ID, 0) + lane;
        long y = field(WorkerBlock.LOCAL_ID, 1) + row + laterRows;
        if (kernel.variant.grouping() != Grouping.LINEAR)
            return inGroup(x, y, field(WorkerBlock.LOCAL_ID, 2));
        long width = field(WorkerBlock.LOCAL_SIZE, 0);
        long height = field(WorkerBlock.LOCAL_SIZE, 1);
        return inGroup(x % width, x / width % height, x / width / height);
    }

    private ItemId inGroup(long x, long y, long z) {
        long[] id = {groupStart(0) + x, groupStart(1) + y, groupStart(2) + z};
        Variant variant = kernel.variant;
        return new ItemId(id[variant.turned(0)], id[variant.turned(1)], id[variant.turned(2)]);
    }

    private long groupStart(int dimension) {
        return range.offset(dimension)
                + field(WorkerBlock.GROUP_ID, dimension) * range.local(dimension);
    }

    private long field(long offset, int index) {
        return worker.get(ValueLayout.JAVA_LONG, offset + 8L * index);
    }
}
