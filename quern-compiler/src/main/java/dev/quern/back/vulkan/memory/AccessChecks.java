package dev.quern.back.vulkan.memory;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Ranges;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BoundsChecks.Nothing;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Tests the accesses of one function against the variables and arguments that they may reach. Each
 * test becomes an {@link Intrinsic.Check}, for {@link ReportFaults}.
 */
final class AccessChecks {
    /** The bytes of a variable or an argument within their memory, and its place among several. */
    private record Bounds(Value choice, Value start, Value size) {}

    /**
     * What a test found.
     *
     * @param isOutside whether a read that is tolerated is out of bounds; it is not bad for that
     * @param offset from the start of what the access is meant for, which has {@code room} bytes
     * @param sites one for each thing that it may be meant for, and {@code choice} tells which
     */
    record Verdict(
            Value isBad,
            Value isOutside,
            Value offset,
            Value room,
            List<BoundsChecks.Access> sites,
            Value choice) {
        static final Verdict UNCHECKED =
                new Verdict(
                        Constant.FALSE,
                        Constant.FALSE,
                        Constant.FALSE,
                        Constant.FALSE,
                        List.of(),
                        Constant.FALSE);
    }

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

    /** Tests an access of this type through {@code pointer}. */
    Verdict test(Inst access, Tagged pointer, Type type) {
        if (access.has(Flags.PROVEN)) return Verdict.UNCHECKED;
        List<Value> objects = memory.pointsTo().touchedBy(access.operand(0));
        objects.remove(PointsTo.NOWHERE);
        boolean isMixed = memory.isMixed(memory.pointsTo().of(access.operand(0)));
        if (!isMixed && objects.size() == 1 && isUnchecked(objects.getFirst()))
            return Verdict.UNCHECKED;
        objects.sort(Comparator.comparingLong(object -> memory.placeOf(object).offset()));

        boolean isWrite = access.op() != Op.LOAD;
        int size = Lanes.bytes(type);
        // Only a buffer is sure to be viewed as whole vectors, and it may start off their
        // alignment.
        boolean areBuffers = objects.stream().allMatch(this::isBuffer);
        int widest = areBuffers ? BoundsChecks.WIDEST_ELEMENT : Lanes.bytes(type.element());
        int alignment = BoundsChecks.alignment(access, size, widest);
        var targets = new ArrayList<BoundsChecks.Target>(List.of(Nothing.values()));
        for (Value object : objects) targets.add(targetOf(object));
        var sites = new ArrayList<BoundsChecks.Access>();
        for (BoundsChecks.Target target : targets)
            sites.add(new BoundsChecks.Access(access.location(), isWrite, size, alignment, target));

        Bounds bounds = choose(objects, pointer, isMixed, isWrite, size);
        Value offset = b.sub(pointer.offset(), bounds.start());

        Value low = b.resize(areBuffers ? pointer.offset() : offset, Type.I32, false);
        Value excess = b.op(Op.AND, low, alignment - 1);
        Value leaves = leaves(offset, size, bounds.size());
        Value isMisaligned = b.compare(Comparison.NE, excess, 0);
        boolean tolerates = checks.toleratesReads() && !isWrite && !access.has(Flags.ATOMIC);
        // A misaligned read that is partly inside would give the wrong elements.
        Value isBad =
                tolerates
                        ? b.and(isMisaligned, overlaps(offset, size, bounds.size()))
                        : b.or(leaves, isMisaligned);
        check(
                isBad,
                b.op(Op.ADD, bounds.choice(), checks.number(List.copyOf(sites))),
                offset,
                false);
        return new Verdict(
                isBad,
                tolerates ? leaves : Constant.FALSE,
                offset,
                bounds.size(),
                sites,
                bounds.choice());
    }

    private Value overlaps(Value offset, int size, Value room) {
        return b.and(
                b.compare(Comparison.SGT, offset, -size), b.compare(Comparison.SLT, offset, room));
    }

    /**
     * Gives a tolerated read's value with zeros for the elements that are outside, and leaves a
     * note for the host if there are any.
     *
     * @param element reads one element, by its index, of a vector that is partly outside
     */
    Value tolerate(Verdict verdict, Value whole, IntFunction<Value> element) {
        Type type = whole.type();
        Block outside = b.function().addBlock();
        Block join = b.function().addBlock();
        Inst result = Builder.phi(join, type);
        result.add(whole, b.block());
        b.branch(verdict.isOutside(), outside, join);

        b.moveToEnd(outside);
        note(verdict);
        int size = Lanes.bytes(type.element());
        var elements = new ArrayList<Value>();
        for (int i = 0; type.isVector() && i < type.lanes(); i++) {
            Value leaves =
                    leaves(b.op(Op.ADD, verdict.offset(), (long) i * size), size, verdict.room());
            elements.add(b.select(leaves, Constant.zero(type.element()), element.apply(i)));
        }
        result.add(type.isVector() ? b.vector(elements) : Constant.zero(type), b.block());
        b.jump(join);
        b.moveToEnd(join);
        return result;
    }

    private void note(Verdict verdict) {
        List<BoundsChecks.Site> runaways =
                verdict.sites().stream().<BoundsChecks.Site>map(BoundsChecks.Runaway::new).toList();
        check(
                Constant.TRUE,
                b.op(Op.ADD, verdict.choice(), checks.number(runaways)),
                verdict.offset(),
                true);
        Value place =
                b.op(
                        Op.ADD,
                        b.op(Op.MUL, verdict.choice(), Long.BYTES),
                        checks.noteOffset(checks.note(verdict.sites())));
        List<Value> words = FaultState.wordsOf(b, verdict.offset());
        Value high = b.op(Op.XOR, words.getLast(), BoundsChecks.NOTED >> Integer.SIZE);
        // Work-items race to store a note, so it goes in one piece.
        var store =
                new Intrinsic.ByteAccess(
                        Objects.requireNonNull(entry.faultRecord()),
                        Op.STORE,
                        AtomicOp.XCHG,
                        Long.BYTES,
                        0);
        shader.call(b, store, Type.VOID, place, b.vector(List.of(words.getFirst(), high)));
    }

    /** One comparison, with a limit that does not change in a loop. */
    private Value leaves(Value offset, int size, Value room) {
        Value byIndex = indexLeaves(offset, size, room);
        if (byIndex != null) return byIndex;
        Value limit = b.op(Op.SUB, b.op(Op.UMAX, room, size - 1), size - 1);
        return b.compare(Comparison.UGE, offset, limit);
    }

    /** The same in 32 bits, or null unless a 64-bit offset is one narrower index, scaled. */
    private @Nullable Value indexLeaves(Value offset, int size, Value room) {
        if (!offsetType.equals(Type.I64) || Ranges.of(room).umax() >>> Integer.SIZE != 0)
            return null;
        Affine form = Affine.of(offset, part -> part.op().kind() != Op.Kind.CAST);
        var terms = new HashMap<>(form.terms());
        terms.values().removeIf(factor -> factor == 0);
        if (terms.size() != 1) return null;
        Value term = terms.keySet().iterator().next();
        long stride = terms.values().iterator().next();
        boolean isSigned = term.is(Op.SEXT);
        // With a larger constant, a negative index could be in bounds.
        if (!(isSigned || term.is(Op.ZEXT)) || form.constant() < 0 || form.constant() >= stride)
            return null;

        // An affine form's numbers are small, so the stride fits 32 bits.
        Value bytes = b.resize(room, Type.I32, false);
        long first = form.constant() + size;
        Value further = b.op(Op.UDIV, b.op(Op.SUB, bytes, first), stride);
        Value count =
                b.select(
                        b.compare(Comparison.ULT, bytes, first),
                        Constant.i32(0),
                        b.op(Op.ADD, further, 1));
        if (isSigned && stride == 1) count = b.op(Op.UMIN, count, Integer.MIN_VALUE);
        return b.compare(
                Comparison.UGE, b.resize(((Inst) term).operand(0), Type.I32, isSigned), count);
    }

    /** Notes that a work-item has come to an {@code unreachable} instruction. */
    void reached(Inst unreachable) {
        int site = checks.number(List.of(new BoundsChecks.Unreachable(unreachable.location())));
        check(Constant.TRUE, Constant.i32(site), Constant.zero(offsetType), false);
    }

    private void check(Value isBad, Value site, Value offset, boolean isTolerated) {
        shader.call(b, new Intrinsic.Check(isTolerated), Type.VOID, isBad, site, offset);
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
            Value number = Constant.i32(choice++);
            chosen =
                    matches == Constant.TRUE
                            ? new Bounds(number, start, room)
                            : new Bounds(
                                    b.select(matches, number, chosen.choice()),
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
