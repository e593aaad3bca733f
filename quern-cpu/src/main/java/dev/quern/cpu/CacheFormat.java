package dev.quern.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The bytes of what {@link KernelCache} keeps. Only the build that wrote an entry reads it, so
 * there is no version. Serialization and reflection would cost a cold start more than the cache
 * saves.
 */
final class CacheFormat {
    private static final int DIGIT_BITS = 7;
    private static final int MORE = 1 << DIGIT_BITS;

    private CacheFormat() {}

    /** Writes values one after another. */
    static final class Writer {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();

        byte[] toBytes() {
            return out.toByteArray();
        }

        /** In LEB128. */
        Writer number(long value) {
            for (; value >>> DIGIT_BITS != 0; value >>>= DIGIT_BITS) out.write((int) value | MORE);
            out.write((int) value);
            return this;
        }

        Writer bytes(byte[] bytes) {
            number(bytes.length).out.writeBytes(bytes);
            return this;
        }

        private Writer flag(boolean value) {
            return number(value ? 1 : 0);
        }

        private Writer text(String text) {
            return bytes(text.getBytes(UTF_8));
        }

        private Writer numbers(List<? extends Number> values) {
            number(values.size());
            for (Number value : values) number(value.longValue());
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
                flag(use.isIndex()).flag(use.mayBeConstant()).counters(use.counters());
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

        private Writer location(@Nullable Location at) {
            if (at == null) return flag(false);
            return flag(true).text(at.file()).number(at.line()).number(at.column());
        }
    }

    /** Reads what a {@link Writer} wrote, in the same order. */
    static final class Reader {
        private final ByteBuffer in;

        /** The latest that was read, which most locations share. */
        private String file = "";

        Reader(byte[] bytes) {
            in = ByteBuffer.wrap(bytes);
        }

        private long number() {
            long value = 0;
            for (int shift = 0; ; shift += DIGIT_BITS) {
                byte digit = in.get();
                value |= (long) (digit & (MORE - 1)) << shift;
                if (digit >= 0) return value;
            }
        }

        private int integer() {
            return (int) number();
        }

        private boolean flag() {
            return number() != 0;
        }

        byte[] bytes() {
            var bytes = new byte[integer()];
            in.get(bytes);
            return bytes;
        }

        private String text() {
            return new String(bytes(), UTF_8);
        }

        <T> List<T> list(Supplier<T> element) {
            var list = new ArrayList<T>();
            for (int left = integer(); left > 0; left--) list.add(element.get());
            return list;
        }

        KernelTraits traits() {
            Supplier<Double> real = () -> Double.longBitsToDouble(number());
            return new KernelTraits(
                    flag(),
                    integer(),
                    Waiting.values()[integer()],
                    number(),
                    number(),
                    list(() -> new ArgumentFacts.Use(flag(), flag(), counters())),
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

        private @Nullable Location location() {
            if (!flag()) return null;
            String name = text();
            if (!name.equals(file)) file = name;
            return new Location(file, integer(), integer());
        }
    }
}
