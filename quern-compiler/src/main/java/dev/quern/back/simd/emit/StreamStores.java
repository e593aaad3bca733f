package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Sends the entry point's outputs past the caches, which spares reading each line before it is
 * written. That pays only for whole lines, in a buffer that the kernel does not read.
 */
record StreamStores(MemoryPlan plan) implements FunctionPass {
    @Override
    public boolean run(Function entry) {
        List<Inst> all = entry.instructions();
        var outputs = new BitSet();
        for (Allocation each : plan.allocations()) {
            if (each.kind() == Allocation.Kind.ARGUMENT)
                outputs.set(Environment.BUFFERS + each.number());
        }
        for (Inst inst : all) {
            if (!inst.type().isVoid()) outputs.clear(inst.aliasClass());
        }
        List<Inst> stores =
                all.stream()
                        .filter(inst -> outputs.get(inst.aliasClass()) && fillsLines(inst))
                        .toList();
        if (stores.isEmpty()) return false;
        stores.forEach(StreamStores::streamIfAligned);
        // Other threads need not see such stores until there has been a fence.
        for (Inst inst : all) {
            if (inst.is(Op.RET)) Builder.before(inst).emit(Op.FENCE, Type.VOID);
        }
        return true;
    }

    private static boolean fillsLines(Inst inst) {
        return inst.is(Op.STORE)
                && !inst.has(Flags.VOLATILE)
                && inst.accessType().storeSize(64) % MemoryPlan.LINE == 0;
    }

    private static void streamIfAligned(Inst store) {
        Block test = store.parent();
        Block rest = test.splitAt(Objects.requireNonNull(store.next()));
        Block plain = test.splitAt(store);
        new Builder(plain).jump(rest);
        var b = new Builder(test.function().addBlock());
        Block streaming = b.block();
        Inst copy = b.emitLike(store, Type.VOID, store.operands());
        copy.setAlignment(MemoryPlan.LINE);
        copy.setFlags(Flags.NONTEMPORAL);
        b.jump(rest);
        b.moveToEnd(test);
        Value address = b.cast(Op.PTRTOINT, store.operand(0), Type.I64);
        b.branch(
                b.compare(Comparison.EQ, b.op(Op.AND, address, MemoryPlan.LINE - 1), 0),
                streaming,
                plain);
    }
}
