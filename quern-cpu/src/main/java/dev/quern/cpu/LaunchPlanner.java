package dev.quern.cpu;

import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** Chooses the work-groups and the variant for a launch. */
final class LaunchPlanner {
    /**
     * The most work-items in a group that the device cuts for itself. Each end of one stalls a
     * stream of accesses.
     */
    private static final int LONGEST_RUN = 1 << 16;

    private static final int TILE_WIDTH = 32;
    private static final int TILE = 4096;

    private static final long PRIVATE_ROOM = 32 << 20;

    /** Each thread should get this many groups, so that uneven ones balance out. */
    private static final int GROUPS_A_THREAD = 8;

    /** The least launch, and the most private memory, for which a chunk may have several rows. */
    private static final int FEWEST_FOR_ROWS = 1 << 12;

    private static final long LARGEST_REPEATED_FRAME = 1 << 10;

    /** A launch that touches this much leaves little of its output in a shared last-level cache. */
    private static final long BEYOND_CACHE = 48 << 20;

    /** What a work-item is taken to touch at most, since a launch may use a part of a buffer. */
    private static final long ITEM_BYTES = 64;

    private final CpuBackend backend;
    private final KernelTraits traits;
    private final ArgumentFacts facts;
    private final LaneDimension laneDimension;

    /** A range, with a local size if the kernel can see it, and the code that fits it. */
    record Plan(NdRange range, Variant variant) {}

    /** How closely a variant fits its launch. Each suits more launches than the one before. */
    enum Fit {
        EXACT,
        /** Assumes nothing of integer arguments, and suits any global size. */
        LOOSE,
        /** Assumes only what it must. */
        GENERAL
    }

    LaunchPlanner(
            CpuBackend backend,
            KernelTraits traits,
            ArgumentFacts facts,
            LaneDimension laneDimension) {
        this.laneDimension = laneDimension;
        this.backend = backend;
        this.traits = traits;
        this.facts = facts;
    }

    Plan plan(Launch launch, Fit fit) {
        boolean exact = fit == Fit.EXACT;
        boolean general = fit == Fit.GENERAL;
        NdRange range = traits.seesGroups() ? grouped(launch) : launch.range();
        // One that waits may count on those before it, and on their updates being seen.
        boolean waits = traits.waiting() != Waiting.NEVER;
        boolean mayTurn = traits.subGroupSize() == 0 && !general && !waits;
        int along =
                mayTurn
                        ? laneDimension.of(range, traits.seesGroups(), backend.processor.lanes())
                        : 0;
        int shared = mayTurn ? laneDimension.forRows(range, along) : 0;
        int across = Math.max(1, shared);
        if (along != 0 || across != 1) range = turned(range, along, across);
        boolean even = true;
        boolean hasOffset = general;
        for (int d = 0; d < 3; d++) {
            even &= range.global(d) % range.local(d) == 0;
            hasOffset |= range.offset(d) != 0 || range.global(d) > Variant.LARGEST_PLAIN_RANGE;
        }
        boolean fixedSize = traits.seesGroups() && even && !general;
        Grouping grouping = grouping(range, fixedSize);
        long row =
                switch (grouping) {
                    case FREE -> range.global(0);
                    case ROWS -> range.local(0);
                    case LINEAR -> groupItems(range);
                };
        if (grouping == Grouping.FREE && !exact) row = Math.max(row, backend.processor.lanes());
        int lanes = lanes(general ? Integer.MAX_VALUE : row, exact ? range.size() : 0);
        if (exact && mayDouble(launch, lanes, row, range.size())) lanes *= 2;
        boolean full = (fixedSize || (grouping == Grouping.FREE && exact)) && row % lanes == 0;
        List<Integer> size =
                fixedSize
                        ? List.of((int) range.local(0), (int) range.local(1), (int) range.local(2))
                        : List.of();
        List<Argument> arguments = launch.arguments();
        boolean distinct = !general && areDistinct(arguments);
        int rows = mayTurn ? rows(range, grouping, fixedSize, shared > 0) : 1;
        boolean fullRows =
                rows == 1 || fixedSize || (exact && range.global(1) % Variant.MOST_ROWS == 0);
        var variant =
                new Variant(
                        lanes,
                        rows,
                        fullRows,
                        range.dimensions(),
                        along,
                        across,
                        grouping,
                        size,
                        full,
                        lanes > 1 && traits.waiting() == Waiting.ALONE,
                        hasOffset,
                        areSmall(arguments),
                        distinct,
                        exact && outgrowsCache(launch),
                        facts.of(launch, lanes, !exact, distinct && !waits));
        return new Plan(range, variant);
    }

    NdRange grouped(Launch launch) {
        return launch.groupedRange(fitting(KernelCode.USUAL_GROUP));
    }

    /** Whether the exact variant of an earlier launch over this range is this one's too. */
    boolean suitsArguments(Variant variant, Launch launch) {
        List<Argument> arguments = launch.arguments();
        boolean distinct = variant.distinctBuffers();
        return variant.smallBuffers() == areSmall(arguments)
                && distinct == areDistinct(arguments)
                && variant.outgrowsCache() == outgrowsCache(launch)
                && facts.hold(variant, launch, distinct && traits.waiting() == Waiting.NEVER);
    }

    /** Whether the kernel means the same at any lane count, and the user has not chosen one. */
    boolean lanesAreFree() {
        return traits.subGroupSize() == 0 && backend.forcedLanes == 0;
    }

    /** As many of these work-items as have room for their private memory at once. */
    private int fitting(int items) {
        return Math.clamp(PRIVATE_ROOM / Math.max(1, traits.privateSize()), 1, items);
    }

    private static NdRange turned(NdRange range, int along, int across) {
        var global = new long[range.dimensions()];
        var local = new long[global.length];
        var offset = new long[global.length];
        for (int d = 0; d < global.length; d++) {
            int from = Variant.turned(d, along, across);
            global[d] = range.global(from);
            local[d] = range.local(from);
            offset[d] = range.offset(from);
        }
        return NdRange.of(global).withLocal(local).withOffset(offset);
    }

    private static long groupItems(NdRange range) {
        return range.local(0) * range.local(1) * range.local(2);
    }

    private Grouping grouping(NdRange range, boolean fixedSize) {
        if (!traits.seesGroups()) return Grouping.FREE;
        long row = range.local(0);
        if (row == groupItems(range)) return Grouping.ROWS;
        boolean byRows =
                traits.subGroupSize() > 0
                        ? fixedSize && row % traits.subGroupSize() == 0
                        : 2 * row >= backend.processor.lanes();
        return byRows ? Grouping.ROWS : Grouping.LINEAR;
    }

    /** The rows of a chunk, or {@link Variant#ANY_ROWS} if several might repay compiling them. */
    private int rows(NdRange range, Grouping grouping, boolean fixedSize, boolean sharesLoads) {
        boolean isFree = grouping == Grouping.FREE;
        if (range.dimensions() == 1
                || traits.privateSize() > LARGEST_REPEATED_FRAME
                || !(isFree || (grouping == Grouping.ROWS && fixedSize))) return 1;
        int most = isFree ? Variant.MOST_ROWS : (int) Long.lowestOneBit(range.local(1));
        if (backend.forcedRows != Variant.ANY_ROWS) return Math.min(most, backend.forcedRows);
        return sharesLoads
                        && most > 1
                        && range.global(1) >= 2 * Variant.MOST_ROWS
                        && range.size() >= FEWEST_FOR_ROWS
                ? Variant.ANY_ROWS
                : 1;
    }

    private boolean hasRoomFor(int lanes, long items) {
        return items >= (long) lanes * GROUPS_A_THREAD * backend.workers.count()
                && fitting(lanes) == lanes;
    }

    /** Whether twice these lanes would leave all that is known of a launch as it is. */
    private boolean mayDouble(Launch launch, int lanes, long row, long items) {
        return lanesAreFree()
                && lanes == 2 * backend.processor.lanes()
                && hasRoomFor(2 * lanes, items)
                && (row % (2L * lanes) == 0 || (row % lanes != 0 && row > 16L * lanes))
                && facts.alignAlike(launch, lanes, 2 * lanes);
    }

    private int lanes(long row, long items) {
        if (traits.subGroupSize() > 0) return traits.subGroupSize();
        if (traits.waiting() == Waiting.ALONE) return 1;
        if (backend.forcedLanes > 0) return backend.forcedLanes;
        int lanes = Integer.highestOneBit(fitting(backend.processor.lanes()));
        long padded = Math.ceilDiv(row, lanes) * lanes;
        if (hasRoomFor(2 * lanes, items) && 4 * (padded + padded % (2L * lanes)) <= 5 * padded)
            return 2 * lanes;
        while (lanes / 2 >= row) lanes /= 2;
        return lanes;
    }

    /**
     * The range with its groups. Those that the device cuts are small enough to keep every thread
     * busy.
     */
    NdRange groups(Plan plan, CompiledKernel code) {
        NdRange range = plan.range();
        if (plan.variant().grouping() != Grouping.FREE) return range;
        int rows = code.variant.rows();
        // Narrower vector code still relies on the planned alignment, unless it has rows.
        int lanes =
                code.variant.lanes() == 1 || rows > 1
                        ? code.variant.lanes()
                        : plan.variant().lanes();
        long share = range.size() / backend.workers.count();
        long room = Math.clamp(share / GROUPS_A_THREAD, lanes, TILE);
        if (!code.prefersTiles && rows == 1)
            room = Math.clamp(share / Shares.BATCHES_A_SHARE, room, LONGEST_RUN);
        var local = new long[range.dimensions()];
        for (int d = 0; d < local.length; d++) {
            // Chunks then follow each other down a column, which shares their loads.
            local[d] = d == 0 && rows > 1 ? lanes : Math.clamp(room, 1, range.global(d));

            if (d == 1) local[d] = Math.ceilDiv(local[d], rows) * rows;
            if (d == 0 && code.prefersTiles && local.length > 1 && range.global(1) >= TILE_WIDTH)
                local[d] = Math.min(local[d], TILE_WIDTH);
            if (d == 0) local[d] = Math.ceilDiv(local[d], lanes) * lanes;
            room /= local[d];
        }
        return range.withLocal(local);
    }

    private boolean areSmall(List<Argument> arguments) {
        if (backend.forcedPlan == ForcedPlan.LARGE_BUFFERS) return false;
        for (int i = 0; i < arguments.size(); i++) {
            if (memoryOf(arguments.get(i)).byteSize() > Integer.MAX_VALUE - (1 << 16)) return false;
        }
        return true;
    }

    private boolean outgrowsCache(Launch launch) {
        if (backend.forcedPlan == ForcedPlan.STREAMING) return true;
        long items = Math.min(launch.range().size(), BEYOND_CACHE);
        List<Argument> arguments = launch.arguments();
        if (items * ITEM_BYTES * arguments.size() < BEYOND_CACHE) return false;
        long touched = 0;
        for (int i = 0; i < arguments.size(); i++)
            touched += Math.min(memoryOf(arguments.get(i)).byteSize(), items * ITEM_BYTES);
        return touched >= BEYOND_CACHE;
    }

    private static boolean areDistinct(List<Argument> arguments) {
        for (int i = 1; i < arguments.size(); i++) {
            MemorySegment memory = memoryOf(arguments.get(i));
            for (int j = 0; j < i && memory.byteSize() > 0; j++) {
                MemorySegment other = memoryOf(arguments.get(j));
                if (memory.address() < other.address() + other.byteSize()
                        && other.address() < memory.address() + memory.byteSize()) return false;
            }
        }
        return true;
    }

    /** A buffer's or an image's memory; empty for any other argument. */
    static MemorySegment memoryOf(Argument argument) {
        if (argument instanceof Argument.Image image) return image.texels().segment();
        return argument instanceof Argument.Memory memory ? memory.segment() : MemorySegment.NULL;
    }
}
