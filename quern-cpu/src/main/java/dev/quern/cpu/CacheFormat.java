package dev.quern.cpu;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.ir.AtomicOp;
import dev.quern.runtime.spi.CacheReader;
import dev.quern.runtime.spi.CacheWriter;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/** The bytes of what {@link KernelCache} keeps. */
final class CacheFormat {
    private CacheFormat() {}

    /** Writes values one after another. */
    static final class Writer extends CacheWriter<Writer> {
        @Override
        protected Writer self() {
            return this;
        }

        private void doubles(List<Double> values) {
            number(values.size());
            for (double value : values) number(Double.doubleToLongBits(value));
        }

        /** Names a compilation. The pattern stops compiling when a variant gains a component. */
        Writer request(Variant variant, int wantedLanes, BadReads badReads) {
            if (variant
                    instanceof
                    Variant(
                            int lanes,
                            int rows,
                            boolean fullRows,
                            int dimensions,
                            int laneDimension,
                            int rowDimension,
                            Grouping grouping,
                            List<Integer> groupSize,
                            boolean fullChunks,
                            boolean inTurns,
                            boolean hasOffset,
                            boolean smallBuffers,
                            boolean distinctBuffers,
                            boolean outgrowsCache,
                            List<Variant.Fact> arguments)) {
                number(lanes).number(rows).flag(fullRows).number(dimensions);
                number(laneDimension).number(rowDimension).number(grouping.ordinal());
                numbers(groupSize).flag(fullChunks).flag(inTurns).flag(hasOffset);
                flag(smallBuffers).flag(distinctBuffers).flag(outgrowsCache);
                for (Variant.Fact fact : arguments) fact(fact);
            }
            return number(wantedLanes).number(badReads.ordinal());
        }

        private Writer fact(Variant.Fact fact) {
            return switch (fact) {
                case Variant.Unknown() -> number(0);
                case Variant.Aligned() -> number(1);
                case Variant.Exactly(long bits) -> number(2).number(bits);
                case Variant.Room(long size) -> number(3).number(size);
                case Variant.Format(int order, int type) -> number(4).number(order).number(type);
                case Variant.Counters counters -> number(5).counters(counters);
                case Variant.Regions() -> number(6);
                case Variant.ReadOnly() -> number(7);
            };
        }

        private Writer counters(Variant.@Nullable Counters counters) {
            if (counters == null) return flag(false);
            return flag(true).number(counters.operation().ordinal()).number(counters.elementSize());
        }

        Writer traits(KernelTraits traits) {
            flag(traits.seesGroups()).number(traits.subGroupSize());
            number(traits.waiting().ordinal()).number(traits.privateSize());
            number(traits.mostSteps()).number(traits.arguments().size());
            for (ArgumentFacts.Use use : traits.arguments())
                flag(use.isIndex())
                        .flag(use.mayBeConstant())
                        .flag(use.isOnlyRead())
                        .counters(use.counters());
            doubles(traits.laneDimension().scattered());
            doubles(traits.laneDimension().shared());
            return this;
        }

        Writer layout(CodeLayout layout) {
            number(layout.lanes()).number(layout.rows()).numbers(layout.rivals());
            number(layout.instructions()).number(layout.valueBytes());
            sites(layout.sites()).sites(layout.recordedReads());
            flag(layout.usesTable()).flag(layout.hasBarriers()).number(layout.savedSize());
            flag(layout.prefersTiles()).numbers(layout.groupOrder());
            number(layout.allocations().size());
            for (Allocation each : layout.allocations()) {
                number(each.number()).text(each.name()).number(each.kind().ordinal());
                number(each.size()).number(each.place()).number(each.granule());
                flag(each.readOnly());
            }
            numbers(layout.slots()).number(layout.firstArgumentNumber());
            number(layout.numberLimit()).number(layout.launchSize());
            number(layout.framesStart()).number(layout.frameSize());
            number(layout.tables().size());
            for (CodeLayout.Table table : layout.tables())
                number(table.place()).bytes(table.contents().array());
            return this;
        }

        private Writer sites(List<FaultSite> sites) {
            number(sites.size());
            for (FaultSite site : sites) {
                number(site.kind().ordinal()).location(site.location());
                number(site.size()).number(site.stride()).number(site.parts().size());
                for (FaultSite.Part part : site.parts())
                    location(part.location()).number(part.row());
            }
            return this;
        }
    }

    /** Reads what a {@link Writer} wrote, in the same order. */
    static final class Reader extends CacheReader {
        Reader(byte[] bytes) {
            super(bytes);
        }

        KernelTraits traits() {
            Supplier<Double> real = () -> Double.longBitsToDouble(number());
            return new KernelTraits(
                    flag(),
                    integer(),
                    Waiting.values()[integer()],
                    number(),
                    number(),
                    list(() -> new ArgumentFacts.Use(flag(), flag(), flag(), counters())),
                    new LaneDimension(list(real), list(real)));
        }

        private Variant.@Nullable Counters counters() {
            return flag() ? new Variant.Counters(AtomicOp.values()[integer()], integer()) : null;
        }

        CodeLayout layout() {
            Supplier<Integer> integer = this::integer;
            Supplier<FaultSite> site = this::site;
            return new CodeLayout(
                    integer(),
                    integer(),
                    list(integer),
                    integer(),
                    number(),
                    list(site),
                    list(site),
                    flag(),
                    flag(),
                    number(),
                    flag(),
                    list(integer),
                    list(this::allocation),
                    list(this::number),
                    integer(),
                    integer(),
                    number(),
                    number(),
                    number(),
                    list(() -> new CodeLayout.Table(number(), ByteBuffer.wrap(bytes()))));
        }

        private Allocation allocation() {
            return new Allocation(
                    integer(),
                    text(),
                    Allocation.Kind.values()[integer()],
                    number(),
                    number(),
                    integer(),
                    flag());
        }

        private FaultSite site() {
            return new FaultSite(
                    FaultSite.Kind.values()[integer()],
                    location(),
                    integer(),
                    number(),
                    list(() -> new FaultSite.Part(location(), integer())));
        }
    }
}
