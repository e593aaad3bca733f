package dev.quern.back.vulkan.memory;

import static org.lwjgl.util.spvc.Spv.SpvOpAtomicCompareExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicOr;
import static org.lwjgl.util.spvc.Spv.SpvOpNop;

import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.Opcodes;

/** Lowers one atomic access. What Vulkan has no instruction for is a compare-and-exchange loop. */
final class AtomicLowering {
    private final Builder b;
    private final Site site;
    private final Elements elements;
    private final Type integer;
    private final Value offset;
    private final boolean isSequential;

    /** With {@code isSequential}, even a load or a store is a read-modify-write. */
    AtomicLowering(Shader shader, Builder b, Site site, boolean orders, boolean isSequential) {
        this.isSequential = isSequential;
        this.b = b;
        this.site = site;
        elements = new Elements(shader, b, site.memory(), orders, site.isProven());
        integer = Type.integer(8 * site.size());
        offset = site.call().operand(0);
        if (site.size() == Long.BYTES && !shader.has(VulkanFeature.INT64_ATOMICS)) {
            throw new TargetException(
                    site.call(),
                    "a 64-bit atomic operation needs the device feature shaderBufferInt64Atomics");
        }
    }

    Value lower() {
        boolean isWhole = site.size() >= Lanes.bytes(elements.container());
        int opcode = isWhole ? opcode() : SpvOpNop;
        Value old;
        if (opcode == SpvOpNop) {
            old = loop(isWhole);
        } else if (opcode == SpvOpAtomicLoad) {
            old = load(integer, offset, isSequential);
        } else if (opcode == SpvOpAtomicCompareExchange) {
            // One that fails only reads, so it must follow a write to take its place in the order.
            if (isSequential) load(integer, offset, true);
            old =
                    elements.apply(
                            opcode,
                            integer,
                            offset,
                            site.call().operand(2),
                            site.call().operand(1));
        } else {
            old = elements.apply(opcode, integer, offset, b.bitsOf(site.call().operand(1)));
        }
        return site.call().type().isVoid() ? old : b.cast(Op.BITCAST, old, site.type());
    }

    /** SPIRV-Cross's HLSL loads by adding a signed 0, which glslang leaves with the wrong type. */
    private Value load(Type view, Value at, boolean takesPlaceInOrder) {
        return takesPlaceInOrder || elements.shader().has(VulkanFeature.TRANSLATED)
                ? elements.apply(SpvOpAtomicOr, view, at, Constant.zero(view))
                : elements.apply(SpvOpAtomicLoad, view, at);
    }

    private int opcode() {
        if (site.access().op() == Op.LOAD) return SpvOpAtomicLoad;
        if (site.access().op() == Op.STORE)
            return isSequential ? SpvOpAtomicExchange : elements.shader().atomicStore();
        if (site.access().op() == Op.CMPXCHG) return SpvOpAtomicCompareExchange;
        return switch (site.access().update()) {
            case FADD, FSUB, FMIN, FMAX -> SpvOpNop;
            // SPIRV-Cross would compare as GLSL's uint does.
            case MIN, MAX ->
                    elements.shader().has(VulkanFeature.TRANSLATED)
                            ? SpvOpNop
                            : Opcodes.of(site.access().update());
            default -> Opcodes.of(site.access().update());
        };
    }

    /** What an atomic access leaves in memory that held {@code old}. */
    static Value updated(Builder b, Site site, Value old) {
        Inst call = site.call();
        if (site.access().op() == Op.LOAD) return old;
        if (site.access().op() == Op.CMPXCHG) {
            return b.select(b.compare(Comparison.EQ, old, call.operand(1)), call.operand(2), old);
        }
        Op combiner = site.access().update().combiner();
        return combiner == null ? call.operand(1) : b.op(combiner, old, call.operand(1));
    }

    private Value loop(boolean isWhole) {
        Type view = isWhole ? integer : elements.container();
        Value at = isWhole ? offset : elements.containing(offset);
        Value first = load(view, at, false);
        Block before = site.call().parent();
        Block after = before.splitAt(site.call());
        Block body = before.function().addBlock();
        b.moveToEnd(before);
        b.jump(body);
        b.moveToEnd(body);
        Inst expected = Builder.phi(body, view);
        Value shift = isWhole ? Constant.zero(view) : elements.shiftOf(offset);
        Value old = b.resize(b.op(Op.LSHR, expected, shift), integer, false);
        Value desired = b.bitsOf(updated(b, site, b.cast(Op.BITCAST, old, site.type())));
        if (!isWhole)
            desired =
                    b.or(
                            b.and(expected, elements.around(integer, shift)),
                            elements.placed(desired, shift));
        Value found = elements.apply(SpvOpAtomicCompareExchange, view, at, desired, expected);
        expected.add(first, before);
        expected.add(found, body);
        b.branch(b.compare(Comparison.EQ, found, expected), after, body);
        b.moveBefore(site.call());
        return old;
    }
}
