package dev.quern.back.vulkan.memory;

import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Makes local memory, private arrays and undefined values start as zeros. Vulkan leaves in them
 * whatever ran before, even if that was another program.
 */
public record ClearMemory(Shader shader) implements Pass {
    /** A driver can drop straight stores that the kernel overwrites, but not a loop of them. */
    private static final int STORES_IN_A_ROW = 32;

    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.CLEAR_MEMORY)) return false;
        for (Function fn : module.functions()) defineOperands(fn);
        for (EntryPoint entry : shader.entryPoints()) clear(entry);
        return true;
    }

    private static void defineOperands(Function fn) {
        for (Inst inst : fn.instructions()) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (inst.operand(i) instanceof Constant.Undefined undefined)
                    inst.setOperand(i, Constant.zero(undefined.type()));
            }
        }
    }

    private void clear(EntryPoint entry) {
        Set<ShaderMemory> memories = readBeforeSet(entry);
        if (memories.isEmpty()) return;
        Block start = entry.function().entry();
        Block body = start.splitAt(start.afterPhis());
        var b = new Builder(start);
        boolean hasLocal = false;
        for (ShaderMemory memory : memories) {
            if (memory.isPrivate()) clearPrivate(b, memory);
            else clearLocal(b, memory);
            hasLocal |= !memory.isPrivate();
        }
        if (hasLocal) b.emit(Op.BARRIER, Type.VOID, Constant.i32(Fences.LOCAL));
        b.jump(body);
    }

    /** The local and private memories that the kernel reads and that have no initial data. */
    private Set<ShaderMemory> readBeforeSet(EntryPoint entry) {
        var memories = new LinkedHashSet<ShaderMemory>();
        for (Function fn : entry.functions()) {
            for (Inst inst : fn.instructions()) {
                if (shader.intrinsicOf(inst) instanceof Intrinsic.ElementAccess access
                        && access.opcode() != SpvOpStore
                        && (access.memory().isPrivate()
                                || access.memory().traits().contains(ShaderMemory.Trait.READ_UNSET))
                        && access.memory().data() == null) memories.add(access.memory());
            }
        }
        return memories;
    }

    /** A last round may overshoot, since indices are clamped. */
    private void clearPrivate(Builder b, ShaderMemory memory) {
        int length = (int) memory.length();
        int run = Math.min(length, STORES_IN_A_ROW);
        Consumer<Value> round =
                first -> {
                    for (int i = 0; i < run; i++) zero(b, memory, b.op(Op.ADD, first, i));
                };
        if (run == length) round.accept(Constant.i32(0));
        else loop(b, Constant.i32(0), Constant.i32(length), Constant.i32(run), round);
    }

    private void clearLocal(Builder b, ShaderMemory memory) {
        Value item = Constant.i32(0);
        Value items = Constant.i32(1);
        for (int d = 0; d < 3; d++) {
            item = b.add(item, b.mul(items, ask(b, Op.LOCAL_ID, d)));
            items = b.mul(items, ask(b, Op.LOCAL_SIZE, d));
        }
        Value length =
                memory.lengthId() >= 0
                        ? shader.call(b, new Intrinsic.Length(memory), Type.I32)
                        : Constant.i32((int) memory.length());
        loop(b, item, length, items, index -> zero(b, memory, index));
    }

    private Value ask(Builder b, Op query, int dimension) {
        Value answer = b.emit(query, shader.module().sizeType(), Constant.i32(dimension));
        return b.resize(answer, Type.I32, false);
    }

    private void zero(Builder b, ShaderMemory memory, Value index) {
        Type element = memory.element();
        Value offset = b.op(Op.MUL, index, Lanes.bytes(element));
        new Elements(shader, b, memory, false, false)
                .apply(SpvOpStore, element, offset, Constant.zero(element));
    }

    private static void loop(Builder b, Value from, Value to, Value step, Consumer<Value> body) {
        Block header = b.function().addBlock();
        Block inside = b.function().addBlock();
        Block after = b.function().addBlock();
        Inst index = Builder.phi(header, Type.I32);
        index.add(from, b.block());
        b.jump(header);
        b.moveToEnd(header);
        b.branch(b.compare(Comparison.ULT, index, to), inside, after);
        b.moveToEnd(inside);
        body.accept(index);
        index.add(b.add(index, step), inside);
        b.jump(header);
        b.moveToEnd(after);
    }
}
