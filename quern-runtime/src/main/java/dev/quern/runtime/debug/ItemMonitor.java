package dev.quern.runtime.debug;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageDescriptor;
import dev.quern.eval.Allocation;
import dev.quern.eval.MemoryFault;
import dev.quern.eval.Monitor;
import dev.quern.eval.Pointers;
import dev.quern.eval.UndefinedBytes;
import dev.quern.ir.InnerArray;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.AccessFault;
import dev.quern.runtime.spi.Bug;
import dev.quern.runtime.spi.Bug.Kind;
import dev.quern.runtime.spi.Bug.Site;
import dev.quern.runtime.spi.Faults;
import dev.quern.transform.lower.printf.LowerPrintf;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Supplier;

/** Turns what one work-item does into findings. */
final class ItemMonitor implements Monitor {

    private final Item item;
    private final BugFinder finder;
    private final BadAccesses badAccesses;

    ItemMonitor(Item item, BugFinder finder, BadAccesses badAccesses) {
        this.badAccesses = badAccesses;
        this.item = item;
        this.finder = finder;
    }

    @Override
    public void badAccess(MemoryFault fault) {
        addFinding(fault);
        badAccesses.refuse(item, fault);
    }

    void addFinding(MemoryFault fault) {
        Allocation allocation = fault.allocation();
        boolean isInside =
                allocation != null
                        && allocation.contains(Pointers.offset(fault.pointer()), fault.size());
        Kind kind = isInside ? Kind.CONSTANT_WRITE : Kind.OUT_OF_BOUNDS;
        Object detail = List.of(allocation == null ? "" : allocation.name(), fault.isWrite());
        finder.findings()
                .add(
                        kind,
                        location(),
                        null,
                        detail,
                        () -> {
                            AccessFault access = FaultReport.access(finder.kernel(), item, fault);
                            return new Bug(
                                    kind, access.name(), Faults.describe(access), site(), null, 1);
                        });
    }

    @Override
    public void badIndex(Allocation allocation, InnerArray array, long index) {
        report(
                Kind.OUT_OF_BOUNDS,
                allocation.name(),
                array,
                () ->
                        "index out of bounds: work-item %s uses element %s of an array of %s, and so reaches another part of '%s'"
                                .formatted(item.id(), index, array.length(), allocation.name()));
    }

    @Override
    public void badLane(long subscript, int lanes) {
        report(
                Kind.OUT_OF_BOUNDS,
                "",
                lanes,
                () ->
                        "index out of bounds: work-item %s uses component %s of a vector of %s"
                                .formatted(item.id(), subscript, lanes));
    }

    @Override
    public void misaligned(Allocation allocation, long pointer, int alignment, boolean isWrite) {
        report(
                Kind.MISALIGNED,
                allocation.name(),
                isWrite,
                () ->
                        "misaligned access: work-item %s %s at offset %s of '%s', but the type needs a multiple of %s"
                                .formatted(
                                        item.id(),
                                        verb(isWrite, false),
                                        Pointers.offset(pointer),
                                        allocation.name(),
                                        alignment));
    }

    @Override
    public void sharedAccess(
            Allocation allocation, long pointer, long size, Monitor.Access access, Inst source) {
        // The counter of printf's buffer must not order anything, or printing would hide races.
        if (isPrintf(allocation)) return;
        History.Conflict conflict =
                finder.history(allocation, pointer)
                        .add(
                                Pointers.offset(pointer),
                                size,
                                access,
                                item.index(),
                                item.interpreter().site());
        if (conflict != null) {
            finder.findings()
                    .add(
                            Kind.DATA_RACE,
                            location(),
                            finder.location(conflict.site()),
                            allocation.name(),
                            () -> race(allocation, access, conflict));
        }
        if (access.isAtomic()) {
            boolean isGlobal = allocation.space() != AddressSpace.LOCAL;
            finder.ordering()
                    .synchronize(
                            item.index(),
                            pointer,
                            isGlobal,
                            access.isWrite(),
                            source.useCount() > 0);
        }
    }

    private Bug race(Allocation allocation, Monitor.Access access, History.Conflict earlier) {
        var other = new Site(finder.location(earlier.site()), finder.workItem(earlier.workItem()));
        String why;
        if (Ordering.groupOf(earlier.workItem())
                != Ordering.groupOf(finder.ordering().workItem(0))) {
            why = ", in another work-group";
        } else if (finder.ordering().lacksFence(earlier.workItem(), earlier.time())) {
            String space =
                    allocation.space() == AddressSpace.LOCAL
                            ? "LOCAL"
                            : allocation.image() == null ? "GLOBAL" : "IMAGE";
            why = "; the barrier between them lacks CLK_" + space + "_MEM_FENCE";
        } else {
            why = ", with no barrier between them";
        }
        String message =
                "data race at offset %s of '%s': work-item %s %s what work-item %s %s%s%s"
                        .formatted(
                                earlier.offset(),
                                allocation.name(),
                                item.id(),
                                verb(access.isWrite(), access.isAtomic()),
                                other.workItem(),
                                verb(earlier.isWrite(), earlier.isAtomic()),
                                other.location() == null
                                        ? ""
                                        : " on line " + other.location().line(),
                                why);
        return new Bug(Kind.DATA_RACE, allocation.name(), message, site(), other, 1);
    }

    private static String verb(boolean isWrite, boolean isAtomic) {
        return (isAtomic ? "atomically " : "") + (isWrite ? "writes" : "reads");
    }

    @Override
    public UndefinedBytes localState(Allocation allocation, long pointer) {
        return finder.localState(allocation, pointer);
    }

    @Override
    public void undefinedUse(Use use, @Nullable String origin) {
        uninitialized(origin, use == Use.BRANCH ? "branches on it" : "uses it in an address");
    }

    @Override
    public void undefinedResult(
            Allocation allocation,
            long pointer,
            byte[] undefined,
            boolean isCopy,
            @Nullable String origin) {
        DataLayout element = finder.memory().elementAt(pointer);
        if (Padding.explains(element, Pointers.offset(pointer), undefined, isCopy)) return;
        uninitialized(
                origin,
                isPrintf(allocation) ? "prints it" : "writes it to '" + allocation.name() + "'");
    }

    private void uninitialized(@Nullable String origin, String use) {
        report(
                Kind.UNINITIALIZED,
                origin == null ? "" : origin,
                use,
                () ->
                        "uninitialised value%s: work-item %s %s"
                                .formatted(
                                        origin == null ? "" : " from '" + origin + "'",
                                        item.id(),
                                        use));
    }

    private static boolean isPrintf(Allocation allocation) {
        return allocation.name().equals(LowerPrintf.BUFFER_NAME);
    }

    @Override
    public void imageCall(Inst call, Allocation image, long[] arguments) {
        ImageDescriptor descriptor = image.image();
        ImageMisuse misuse =
                descriptor == null ? null : ImageMisuse.of(call, descriptor, arguments);
        if (misuse == null) return;
        report(
                Kind.IMAGE_MISUSE,
                image.name(),
                misuse.rule(),
                () ->
                        "work-item %s calls %s on '%s', %s"
                                .formatted(
                                        item.id(),
                                        misuse.function(),
                                        image.name(),
                                        misuse.problem()));
    }

    @Override
    public void asyncCopy(long[] arguments) {
        finder.copies().start(item.index(), new Site(location(), item.id()), arguments);
    }

    @Override
    public void asyncWait() {
        finder.copies().await();
    }

    private void report(Kind kind, String name, Object detail, Supplier<String> message) {
        finder.findings()
                .add(
                        kind,
                        location(),
                        null,
                        List.of(name, detail),
                        () -> new Bug(kind, name, message.get(), site(), null, 1));
    }

    private @Nullable Location location() {
        return item.interpreter().location();
    }

    private Site site() {
        return new Site(item.interpreter().locationWithCalls(), item.id());
    }
}
