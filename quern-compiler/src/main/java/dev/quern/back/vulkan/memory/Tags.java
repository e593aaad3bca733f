package dev.quern.back.vulkan.memory;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one function knows about the regions in a launch. Each value is made in its prologue. */
final class Tags {
    /** How far below zero an offset may be, as at the end of a loop that counts down. */
    private static final int SLACK = 1 << 28;

    private final Shader shader;
    private final KernelMemory memory;
    private final Builder b;
    private final PointerCodec codec;
    private final Map<Region, Value> made = new HashMap<>();
    private final Map<List<Region>, Value> slacks = new HashMap<>();

    Tags(Shader shader, KernelMemory memory, Builder prologue) {
        this.shader = shader;
        this.memory = memory;
        b = prologue;
        codec =
                shader.module().pointerBits() == Long.SIZE
                        ? new WidePointers(this, memory)
                        : new NarrowPointers(this, memory, prologue);
    }

    PointerCodec codec() {
        return codec;
    }

    /** A region's tag. A null buffer has that of null, and one passed twice has the same twice. */
    Value of(Region region) {
        return made.computeIfAbsent(region, this::make);
    }

    private Value make(Region region) {
        Value tag = ownTag(region);
        if (!memory.isIdentified(region)) return tag;
        Value identity = identity(region);
        for (Region earlier : memory.identifiedBefore(region).reversed()) {
            Value same = b.compare(Comparison.EQ, identity, identity(earlier));
            tag = b.select(same, ownTag(earlier), tag);
        }
        return b.select(b.compare(Comparison.EQ, identity, 0), Constant.i32(0), tag);
    }

    /** The tags that never reach memory are odd, which the others are not. */
    private Value ownTag(Region region) {
        if (memory.isNowhere(region)) return Constant.i32(0);
        int number = memory.numberOf(region);
        return number < memory.addressed().size()
                ? codec.tag(region)
                : Constant.i32(2 * number + 1);
    }

    /** Whether a region is neither a null buffer nor the twin of an earlier one. */
    Value isDistinct(Region region) {
        if (!memory.isIdentified(region)) return Constant.of(Type.I1, 1);
        Value identity = identity(region);
        Value distinct = b.compare(Comparison.NE, identity, 0);
        for (Region earlier : memory.identifiedBefore(region))
            distinct = b.and(distinct, b.compare(Comparison.NE, identity, identity(earlier)));
        return distinct;
    }

    private Value identity(Region region) {
        return shader.call(b, memory.identityOf(region), Type.I32);
    }

    /** The bytes in a region's whole words. */
    Value size(Region region) {
        ShaderMemory bytes = region.memory;
        return bytes.size() > 0
                ? Constant.i32((int) bytes.size())
                : shader.call(b, new Intrinsic.Size(bytes), Type.I32);
    }

    /**
     * What to add to an offset into these regions so that it sorts without a sign: {@link #SLACK},
     * or less if that would wrap the end of a buffer around.
     */
    Value slack(List<Region> regions) {
        return slacks.computeIfAbsent(regions, this::makeSlack);
    }

    private Value makeSlack(List<Region> regions) {
        Value slack = Constant.of(memory.offsetType(), SLACK);
        if (slack.type().bits() == Long.SIZE) return slack;
        for (Region region : regions) {
            if (region.memory.kind() != ShaderMemory.Kind.STORAGE_BUFFER) continue;
            slack = b.op(Op.UMIN, slack, b.sub(Constant.i32(-Integer.BYTES), size(region)));
        }
        return slack;
    }
}
