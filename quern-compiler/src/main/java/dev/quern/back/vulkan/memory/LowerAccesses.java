package dev.quern.back.vulkan.memory;

import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.back.vulkan.model.AtomicOrder;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns each access at a byte offset into the fewest accesses of array elements. */
public final class LowerAccesses implements Pass {
    private static final int WORD = Integer.BYTES;
    private static final int WIDEST_VIEW = 16;

    private final Shader shader;
    private final AtomicOrder order;

    /** Whether atomics are to say that they order the accesses around them. */
    private final boolean atomicsOrder;

    public LowerAccesses(Shader shader, AtomicOrder order) {
        this.shader = shader;
        this.order = order;
        atomicsOrder =
                order != AtomicOrder.RELAXED && !shader.has(VulkanFeature.NO_MEMORY_BARRIERS);
    }

    @Override
    public boolean run(Module module) {
        var all = new ArrayList<Site>();
        for (EntryPoint entry : shader.entryPoints()) all.addAll(survey(entry));
        var byMemory = new LinkedHashMap<ShaderMemory, List<Site>>();
        for (Site site : all)
            byMemory.computeIfAbsent(site.memory(), _ -> new ArrayList<>()).add(site);
        for (Map.Entry<ShaderMemory, List<Site>> use : byMemory.entrySet()) {
            if (use.getKey().hasOneElementType())
                ElementChoice.choose(shader, use.getKey(), use.getValue());
        }
        // Last first, so that a loop that splits a block never moves much of it.
        for (Site site : all.reversed())
            site.call().replaceWith(lower(site, Builder.before(site.call())));
        return !all.isEmpty();
    }

    /** Finds a kernel's accesses, and gives its buffers their traits. */
    private List<Site> survey(EntryPoint entry) {
        var sites = new ArrayList<Site>();
        boolean synchronizes = false;
        for (Function fn : entry.functions()) {
            for (Inst inst : fn.instructions()) {
                if (shader.intrinsicOf(inst) instanceof Intrinsic.ByteAccess access)
                    sites.add(Site.of(inst, access));
                synchronizes |= inst.op() == Op.FENCE || inst.op() == Op.SUB_GROUP_BARRIER;
                synchronizes |=
                        inst.op() == Op.BARRIER && !Constant.matches(inst.operand(0), Fences.LOCAL);
            }
        }
        boolean writesShared = false;
        for (Site site : sites) {
            synchronizes |= atomicsOrder && site.isAtomic();
            if (site.readsUnset()) site.memory().traits().add(ShaderMemory.Trait.READ_UNSET);
            if (!site.writes() && !isSequential(site)) continue;
            site.memory().traits().add(ShaderMemory.Trait.WRITTEN);
            writesShared |=
                    !site.memory().hasOneElementType()
                            && !site.memory().traits().contains(ShaderMemory.Trait.UNSHARED);
        }
        for (Site site : sites) {
            Set<ShaderMemory.Trait> traits = site.memory().traits();
            if (writesShared && !traits.contains(ShaderMemory.Trait.UNSHARED))
                traits.add(ShaderMemory.Trait.WRITTEN);
            boolean isWatched =
                    synchronizes
                            || site.isAtomic()
                            || (site.access().flags() & Flags.VOLATILE) != 0;
            if (isWatched && traits.contains(ShaderMemory.Trait.WRITTEN))
                traits.add(ShaderMemory.Trait.COHERENT);
        }
        return sites;
    }

    private boolean isSequential(Site site) {
        return order == AtomicOrder.SEQUENTIAL
                && site.isAtomic()
                && site.memory().kind() != ShaderMemory.Kind.UNIFORM_BUFFER;
    }

    private Value lower(Site site, Builder b) {
        boolean isOwn = site.memory().isPrivate();
        if (site.isAtomic() && !isOwn)
            return new AtomicLowering(shader, b, site, atomicsOrder, isSequential(site)).lower();
        boolean isVolatile = (site.access().flags() & Flags.VOLATILE) != 0 && !isOwn;
        var elements = new Elements(shader, b, site.memory(), isVolatile, site.isProven());
        if (site.access().op() == Op.STORE) {
            store(site, b, elements, site.call().operand(1));
            return Constant.undefined(Type.VOID);
        }
        Value old = load(site, b, elements);
        if (site.writes()) store(site, b, elements, AtomicLowering.updated(b, site, old));
        return old;
    }

    /** The type of the equal pieces that an access is made of. */
    private Type pieceType(Site site) {
        ShaderMemory memory = site.memory();
        int unit = site.unit();
        if (memory.hasOneElementType()) {
            Type element = memory.element();
            return element.isVector() || unit >= Lanes.bytes(element)
                    ? element
                    : Type.integer(8 * unit);
        }
        boolean isUniform = memory.kind() == ShaderMemory.Kind.UNIFORM_BUFFER;
        if (isUniform) unit = Math.min(unit, WORD);
        if (unit < WORD) return Type.integer(8 * unit);
        if (shader.has(VulkanFeature.WORD_VIEWS)) return Type.I32;
        boolean keepsType = !isUniform && site.type().bits() == 8 * unit;
        int bytes = Math.min(Integer.lowestOneBit(site.alignment() | site.size()), WIDEST_VIEW);
        if (isUniform && bytes < WIDEST_VIEW) return Type.I32;
        return (keepsType ? site.type() : Type.I32).withLanes(bytes / unit);
    }

    /** Whether the memory can address a piece, or must reach it through a wider element. */
    private boolean addresses(ShaderMemory memory, Type piece) {
        if (memory.hasOneElementType()) return piece.equals(memory.element());
        if (piece.bits() >= 32) return true;
        return memory.kind() != ShaderMemory.Kind.UNIFORM_BUFFER
                && shader.has(
                        piece.bits() == 8
                                ? VulkanFeature.STORAGE_8BIT
                                : VulkanFeature.STORAGE_16BIT);
    }

    private static Value offset(Site site, Builder b, int bytes) {
        return bytes == 0 ? site.call().operand(0) : b.op(Op.ADD, site.call().operand(0), bytes);
    }

    private Value load(Site site, Builder b, Elements elements) {
        Type piece = pieceType(site);
        var scalars = new ArrayList<Value>();
        for (int at = 0; at < site.size(); at += Lanes.bytes(piece)) {
            Value offset = offset(site, b, at);
            Value value =
                    addresses(site.memory(), piece)
                            ? elements.apply(SpvOpLoad, piece, offset)
                            : elements.loadPart(piece, offset);
            if (piece.equals(site.type())) return value;
            scalars.addAll(Lanes.of(b, value));
        }
        if (site.type().bits() > 1) return Lanes.assemble(b, scalars, site.type());
        return b.cast(
                Op.TRUNC,
                Lanes.assemble(b, scalars, site.type().withElement(Type.I8)),
                site.type());
    }

    private void store(Site site, Builder b, Elements elements, Value value) {
        Type piece = pieceType(site);
        Value whole =
                value.type().bits() > 1
                        ? value
                        : b.cast(Op.ZEXT, value, value.type().withElement(Type.I8));
        var pieces = new ArrayList<Value>();
        if (piece.equals(whole.type())) {
            pieces.add(whole);
        } else {
            List<Value> scalars = Lanes.regroup(b, Lanes.of(b, whole), piece.element());
            for (int i = 0; i < scalars.size(); i += piece.lanes())
                pieces.add(b.vector(scalars.subList(i, i + piece.lanes())));
        }
        for (int i = 0; i < pieces.size(); i++) {
            Value offset = offset(site, b, i * Lanes.bytes(piece));
            if (addresses(site.memory(), piece))
                elements.apply(SpvOpStore, piece, offset, pieces.get(i));
            else elements.storePart(pieces.get(i), offset);
        }
    }
}
