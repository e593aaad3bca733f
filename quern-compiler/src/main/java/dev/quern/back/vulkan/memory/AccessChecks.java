package dev.quern.back.vulkan.memory;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BoundsChecks.Nothing;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/**
 * Tests the accesses of one function against the variables and arguments that they may reach. Each
 * test becomes an {@link Intrinsic.Check}, for {@link ReportFaults}.
 */
final class AccessChecks {
    /** No element of an array is wider, so no more alignment is relied on. */
    private static final int WIDEST_ELEMENT = 16;

    /** The bytes of a variable or an argument within their memory, and its place among several. */
    private record Bounds(Value choice, Value start, Value size) {}

    private final Shader shader;
    private final EntryPoint entry;
    private final KernelMemory memory;
    private final Tags tags;
    private final BoundsChecks checks;
    private final Builder b;
    private final Type offsetType;

    AccessChecks(Shader shader, EntryPoint entry, KernelMemory memory, Tags tags, Builder b) {
        this.shader = shader;
        this.entry = entry;
        this.memory = memory;
        this.tags = tags;
        this.b = b;
        checks = Objects.requireNonNull(shader.boundsChecks());
        offsetType = memory.offsetType();
    }

    /** Tests an access of this type through {@code pointer}, and tells whether it is bad. */
    Value test(Inst access, Tagged pointer, Type type) {
        List<Value> objects = memory.pointsTo().touchedBy(access.operand(0));
        objects.remove(PointsTo.NOWHERE);
        boolean isMixed = memory.isMixed(memory.pointsTo().of(access.operand(0)));
        if (!isMixed && objects.size() == 1 && isUnchecked(objects.getFirst()))
            return Constant.FALSE;
        objects.sort(Comparator.comparingLong(object -> memory.placeOf(object).offset()));

        boolean isWrite = access.op() != Op.LOAD;
        int size = Lanes.bytes(type);
        // Only a buffer is sure to be viewed as whole vectors, and it may start off their
        // alignment.
        boolean areBuffers = objects.stream().allMatch(this::isBuffer);
        int widest = areBuffers ? WIDEST_ELEMENT : Lanes.bytes(type.element());
        int alignment = Integer.lowestOneBit(Math.max(1, access.alignment()) | size | widest);
        var targets = new ArrayList<BoundsChecks.Target>(List.of(Nothing.values()));
        for (Value object : objects) targets.add(targetOf(object));
        var sites = new ArrayList<BoundsChecks.Site>();
        for (BoundsChecks.Target target : targets)
            sites.add(new BoundsChecks.Access(access.location(), isWrite, size, alignment, target));

        Bounds bounds = choose(objects, pointer, isMixed, isWrite, size);
        Value offset = b.sub(pointer.offset(), bounds.start());

        Value low = b.resize(areBuffers ? pointer.offset() : offset, Type.I32, false);
        Value excess = b.op(Op.AND, low, alignment - 1);
        Value isBad =
                b.or(leaves(offset, size, bounds.size()), b.compare(Comparison.NE, excess, 0));
        check(isBad, b.op(Op.ADD, bounds.choice(), checks.number(sites)), offset);
        return isBad;
    }

    /** One comparison, with a limit that does not change in a loop. */
    private Value leaves(Value offset, int size, Value room) {
        Value limit = b.op(Op.SUB, b.op(Op.UMAX, room, size - 1), size - 1);
        return b.compare(Comparison.UGE, offset, limit);
    }

    /** Notes that a work-item has come to an {@code unreachable} instruction. */
    void reached(Inst unreachable) {
        int site = checks.number(List.of(new BoundsChecks.Unreachable(unreachable.location())));
        check(Constant.TRUE, Constant.i32(site), Constant.zero(offsetType));
    }

    private void check(Value isBad, Value site, Value offset) {
        shader.call(b, new Intrinsic.Check(), Type.VOID, isBad, site, offset);
    }

    private boolean isBuffer(Value object) {
        return object instanceof Param
                && !memory.placeOf(object).region().memory.hasOneElementType();
    }

    /** The bounds of whichever object the pointer is in. They are empty if it is in none. */
    private Bounds choose(
            List<Value> objects, Tagged pointer, boolean isMixed, boolean isWrite, int size) {
        Value zero = Constant.zero(offsetType);
        Value isTagged = b.compare(Comparison.NE, pointer.tag(), 0);
        var chosen = new Bounds(b.cast(Op.ZEXT, isTagged, Type.I32), zero, zero);
        var regions = new HashSet<Region>();
        int choice = Nothing.values().length;
        for (Value object : objects) {
            Region.Place place = memory.placeOf(object);
            Integer startOrdinal = startOrdinal(object);
            Value start =
                    startOrdinal == null
                            ? Constant.of(offsetType, place.offset())
                            : argument(startOrdinal);
            Value room = room(object, isWrite);
            Value matches =
                    isMixed
                            ? b.compare(Comparison.EQ, pointer.tag(), tags.of(place.region()))
                            : Constant.TRUE;
            // Variables that share a tag are told apart by their places.
            if (!regions.add(place.region()))
                matches = b.and(matches, b.compare(Comparison.SGE, pointer.offset(), start));
            // So are arguments that are views of one buffer, which may overlap.
            if (isMixed && memory.isIdentified(place.region())) {
                Value isFirst = b.compare(Comparison.ULT, chosen.choice(), Nothing.values().length);
                Value isInside = b.not(leaves(b.sub(pointer.offset(), start), size, room));
                matches = b.and(matches, b.or(isFirst, isInside));
            }
            chosen =
                    new Bounds(
                            b.select(matches, Constant.i32(choice++), chosen.choice()),
                            b.select(matches, start, chosen.start()),
                            b.select(matches, room, chosen.size()));
        }
        return chosen;
    }

    private boolean isUnchecked(Value object) {
        return object instanceof Param param && checks.extent(param.index()) == null;
    }

    private @Nullable Integer startOrdinal(Value object) {
        BoundsChecks.Extent extent =
                object instanceof Param param ? checks.extent(param.index()) : null;
        return extent == null ? null : extent.start();
    }

    /** The bytes of an object that an access may touch. */
    private Value room(Value object, boolean isWrite) {
        if (targetOf(object) instanceof BoundsChecks.Variable variable)
            return Constant.of(offsetType, isWrite && variable.isReadOnly() ? 0 : variable.size());
        BoundsChecks.Extent extent = checks.extent(((Param) object).index());
        return extent == null ? Constant.of(offsetType, -1) : argument(extent.size());
    }

    private Value argument(int ordinal) {
        var word = (ShaderArgument.ByValue) Objects.requireNonNull(entry.arguments().get(ordinal));
        return b.resize(
                shader.word(b, word.holder(), word.offset() / Integer.BYTES), offsetType, false);
    }

    private static BoundsChecks.Target targetOf(Value object) {
        if (object instanceof Param param) return new BoundsChecks.Argument(param.index());
        if (object instanceof Global global)
            return new BoundsChecks.Variable(
                    global.sourceName(), global.size(), global.isReadOnly());
        var alloca = (Inst) object;
        return new BoundsChecks.Variable(PrivateVariables.nameOf(alloca), alloca.size(), false);
    }
}
